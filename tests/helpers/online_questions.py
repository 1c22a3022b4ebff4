"""Question files with every kind of answer, for the practice page and the exports."""

from PIL import Image

FILES = {
    "mixed.md": r"""# Delivery times
A courier makes {{ n }} deliveries, with a standard deviation of {{ sigma }} minutes.

![Times of delivery](plot.png){width=6cm}

## Numbers
n = 20 to 400
sigma = one of 4, 6, 7.5

## Part a (2 points)
Find the standard error.
### Answer
se = sigma / sqrt(n) in minutes

## Part b (3 points)
Explain this formula:

$$\operatorname{Var}(\bar X) = \frac{\sigma^2}{n}$$

3. Say what it assumes.
4. Say what <script>alert(1)</script> does not.
### Solution
Variances add.

So the mean varies less.
### Rubric
- 2 points: names independence
- 1 point: divides by $n^2$

## Part c (1 point)
Which gives the mean?
### Answer
- [x] This one:
  ```python
  def mean(xs):
      return sum(xs) / len(xs)  # {1:NUMERICAL:=1}
  ```
- [ ] ![A wrong plot](plot.png){width=2cm}
  Feedback: A plot is no mean.

## Part d (2 points)
Which are tests?

| Name | Year |
|---|--:|
| Welch | 1947 |
### Answer
- [x] Welch's
- [x] Fisher's
- [ ] PCA
  Feedback: PCA finds directions.

## Part e (1 point)
Name the search.
### Answer
"A*", "best-first"

## Part f (1 point, bonus)
Is 2 prime?
### Answer
true
""",
    "proof.md": "Prove that the mean minimises the squared error.\n",
    "speed.md": "How fast?\n## Answer\n42 ± 0.5 km/h\n",
    "search.md": 'Name the search.\n## Answer\n"A*", "best-first"\n',
    "one.md": "Which?\n## Answer\n- [x] ![A plot](plot.png)\n- [ ] Text\n  Feedback: Not $x$.\n",
    "ticks.md": "Which are prime?\n## Answer\n- [x] two\n- [x] three\n- [x] five\n- [ ] nine\n",
    "few.md": "Double {{ k }}.\n## Numbers\nk = one of 3, 4\n## Answer\n2 * k\n",
    "many.md": "Double {{ k }}.\n## Numbers\nk = 1 to 900\n## Answer\n2 * k\n",
}


def write_questions(folder):
    folder.mkdir()
    Image.linear_gradient("L").resize((300, 120)).save(folder / "plot.png")
    for name, text in FILES.items():
        (folder / name).write_text(text, "utf-8")
    return folder
