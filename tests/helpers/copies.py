"""An exam with every kind of question and awkward text, and reading its editable copies."""

import zipfile
from pathlib import Path

import lxml.etree
from PIL import Image

from helpers.command_line import run
from mlgen.support.locations import TEMPLATES

AWKWARD = r"\input{x} 50% & $ <w:p> `a` | *b*"
NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
}
QUESTION = r"""
# Costs & $x_1$

A false alarm costs $3 and a miss costs $70, so 2*3*4 is ~~not~~ small.

\begin{align*}
X^\top X w &= X^\top y \tag{1} \\
w &= \argmin_w \bm{\theta} \text{ 50% of a_b}
\end{align*}

:::
Then $\label{\input{x}} a$, $a^^5cb$ and `\input{x}`{=latex}.

```python
for row in X:
    print(row @ w, `a` | b)
```

```
\end{verbatim}\input{x}
```

![Residuals](plot.png "A caption"){width=3cm}

![A disc](disc.svg)

| Term | Meaning |
|---|:--|
| *bias | A sentence that goes on and on, so that it has to wrap in its cell on the printed page. |
| [x] | $\frac{a}{b}$ |

## Part a (1.25 points)
Which is right?

### Answer
- [x] This:
  ```
  x = 1
  ```
- [ ] ![That](plot.png){width=2cm}
- [ ] [1] neither

## Part b (2 points, 15 cm)
Prove it.

### Solution
By induction.

![The proof](proof.png)
"""
EXAM = f"""
title = '{AWKWARD}'
seed = "1"
logo = "logo.gif"
formulas = "sheet"
[[section]]
title = "Part #1"
text = "Do *all* of it."
exercise = [
    {{ family = "kaplan-meier" }},
    {{ family = "two-proportion-z-test", format = "choice" }},
    {{ family = "attention" }},
    {{ file = "starter.md" }},
    {{ file = "costs.md" }},
    {{ concepts = 1, pools = "bias-and-variance", kind = "select-all" }},
    {{ concepts = 1, pools = "bias-and-variance", kind = "short-answer" }},
]
"""


def build_mixed_exam(folder):
    for shade, name in enumerate(("plot.png", "proof.png", "logo.gif")):
        Image.new("L", (120, 40), 60 * shade).save(folder / name)
    (folder / "disc.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="80">'
        '<circle cx="40" cy="40" r="30"/></svg>'
    )
    (folder / "starter.md").write_bytes((TEMPLATES / "starter/question.md").read_bytes())
    (folder / "costs.md").write_text(QUESTION, "utf-8")
    (folder / "exam.toml").write_text(EXAM, "utf-8")
    run(f"exam {folder}/exam.toml --out {folder}/exam")
    return folder / "exam"


class Word:
    def __init__(self, file):
        with zipfile.ZipFile(file) as archive:
            self.parts = {name: archive.read(name) for name in archive.namelist()}

    def find(self, path, part="word/document.xml"):
        return lxml.etree.fromstring(self.parts[part]).xpath(path, namespaces=NAMESPACES)

    def text(self, part="word/document.xml"):
        paragraphs = self.find("//w:p", part)
        lines = ["".join(p.xpath(".//w:t/text()", namespaces=NAMESPACES)) for p in paragraphs]
        return " ".join(" ".join(lines).split())


def source(file):
    """LaTeX, however its lines are broken."""
    return " ".join(Path(file).read_text("utf-8").split())
