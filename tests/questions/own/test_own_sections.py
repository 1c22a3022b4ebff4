"""Headings, settings, points and rubrics, and what must never reach the paper."""

import pytest

from helpers.question_files import exercise, paper, refusal


def test_plain_text_is_one_part_marked_by_hand():
    made = exercise("Prove it.\n\nTake care.")
    assert (made.statement, made.points) == ("Prove it.\n\nTake care.", 1)
    assert [blank.kind for part in made.parts for blank in part.blanks] == ["prose"]


@pytest.mark.parametrize(
    "key",
    [
        "## Solution\nSECRET",
        "## **Model answer:**\nSECRET",
        "##\xa0Solution\nSECRET",
        "Solution\n========\nSECRET",
        "\nSolution\n--------\nSECRET",
        "## Solution to (a)\nSECRET",
        "## Solution (a)\nSECRET",
        "## Part a: solution\nSECRET",
        "## (a) Solution\nSECRET",
        "## Solution\n### Step 1\nSECRET",
        "## Rubric\n- 1 point: SECRET",
        "## Answer\n3  # SECRET",
        '## Answer\n"mean"  # SECRET',
    ],
)
@pytest.mark.parametrize("opening", ["Find it.", "# Title\nText.\n## Part a\nFind it."])
def test_a_key_stays_in_the_key(opening, key):
    assert "SECRET" not in paper(f"{opening}\n{key}")
    assert "SECRET" in str(exercise(f"{opening}\n{key}"))


@pytest.mark.parametrize(
    "key",
    [
        "Solution: it is 4.",
        "**Solution.** It is 4.",
        "**Solution**\nIt is 4.",
        "Solution\n\nIt is 4.",
        "Solution to (a): it is 4.",
        "##Solution\nIt is 4.",
        "> Answer: 4",
        "- Answer: 4",
        "ANSWER: B",
        "Correct answer: B",
        "Answer = 4",
        "What is it? Answer: 4",
        "What is it (answer: 4)?",
        "Explanation: it is even.",
        "Rubric:\n- 2 points for 4",
        "## Solutoin\n4",
        "## Solution sketch\n4",
        "## Notes for markers\n4",
        "## Meta-information\n4",
        "exsolution: 0100",
        "::: {.solution}\n4\n:::",
        "<details><summary>Solution</summary>4</details>",
        "- [x] 4\n- [ ] 5",
        "*a) 4\nb) 5",
        "a) 4 ✓\nb) 5",
        "[//]: # (it is 4)",
        "% it is 4",
    ],
)
def test_what_looks_private_is_refused_by_its_line(key):
    assert refusal(f"# Title\nFind it.\n{key}").startswith("q.md, line 3: ")


@pytest.mark.parametrize(
    "text",
    [
        "Answer the following.",
        "Answer: ________",
        "Justify your\nanswer. Then stop.",
        "Find the\nsolution: is it unique?",
        "Solutions of $Ax = b$ form a line. Why?",
        "Write your answer: is it 4?",
        "- [ ] tick here if you need more paper",
        "```python\n## Solution\n# Answer: 4\n```",
        "About 5\n% of them fail.",
        "## Background\nSome words.",
        "$$\nx\n=\ny\n$$",
    ],
)
def test_ordinary_text_is_printed(text):
    assert exercise(f"Find it.\n{text}").statement == f"Find it.\n{text}"


def test_a_comment_is_printed_nowhere():
    assert "SECRET" not in str(exercise("Find it. <!-- SECRET\n## Part a\nSECRET -->"))


def test_solutions_may_come_together_at_the_end():
    parts = "## Part a\nOne.\n## Part b\nTwo.\n"
    made = exercise(parts + "## Solution to (b)\nSecond.\n## Solution for part a\nFirst.")
    assert [part.solution for part in made.parts] == ["First.", "Second."]
    assert "line 6: students would see this as part (c)" in refusal(
        parts + "## Solutions\n### Part a\nFirst."
    )


def test_text_may_follow_the_numbers():
    made = exercise("# T\nOne.\n## Numbers\nn = 4\n## Question\nTwo, {{ n }}.")
    assert (made.title, made.statement.split()) == ("T", ["One.", "Two,", "4."])


@pytest.mark.parametrize(
    "title", ["Bayes (1763)", "Part-of-speech tags", "Part of speech", "Vectors (row space)"]
)
def test_a_title_is_only_a_title(title):
    made = exercise(f"# {title}\nExplain.")
    assert (made.title, made.points) == (title, 1)


@pytest.mark.parametrize(
    ("heading", "worth"),
    [
        ("Part a (3 points, 5 cm)", (3, 50, False)),
        ("(a) [2,5 marks]", (2.5, None, False)),
        ("a) (3) (8 lines)", (3, 64, False)),
        ("Part 1 – 3 pts", (3, None, False)),
        ("Part a: 3 points", (3, None, False)),
        ("Part (half a page, 2 bonus points)", (2, 110, True)),
        ("Part a (no space)", (1, 0, False)),
    ],
)
def test_points_and_space(heading, worth):
    (part,) = exercise(f"## {heading}\nExplain.").parts
    assert (part.points, part.space_mm, part.is_bonus, part.prompt) == (*worth, "Explain.")


def test_the_questions_points_are_shared_out_with_its_rubrics():
    made = exercise(
        "---\npoints: 8  # in all\nminutes: 9\n---\n## Part a\nOne.\n## Part b\nTwo.\n### Rubric\n"
        "1) 2 points: a start\n2) 3 points are plotted (1)\n- –1: finds f(2)"
    )
    assert ([part.points for part in made.parts], made.minutes) == ([2, 6], 9)
    assert [(each.points, each.text) for each in made.parts[1].rubric] == [
        (4, "a start"),
        (2, "3 points are plotted"),
        (-2, "finds f(2)"),
    ]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("## Part a\nQ\n## Part b\n", "line 4: this part has no question"),
        ("<!-- only this -->", "has no question"),
        ("---\npionts: 5\n---\nQ", "line 2: there is no setting 'pionts'. Did you mean 'points'?"),
        ("---\nformat: 2\nnew: 1\n---\nQ", "Upgrade mlgen"),
        ("---\nrepeats: maybe\n---\nQ", "line 2: 'repeats' must be yes or no"),
        ("---\nlanguage: xx\n---\nQ", "line 2: "),
        ("---\nspace: 5\n---\nQ", "line 2: give the space with its unit"),
        ("—\npoints: 5\n—\nQ", "line 2: put a line of ---"),
        ("## Part a (3 pionts)\nQ", "line 1: '3 pionts' is neither"),
        ("## Part a\nQ\n## Part c\nR", "line 3: students would see this as part (b)"),
        ("Q\n## Solution\nS\n## Question 2\nR", "line 4: 'Question 2' would be read as more"),
        ("Q\n## Solution\nS\n## Solution\nT", "line 4: give each part one solution"),
        ("Q\n## Answer (2 points)\n3", "line 2: put '2 points' in the heading"),
        ("Q\n## Rubric\n- finds f(2)", "line 3: give each item its points"),
        ("# T (5 points)\n## Rubric\n- 2: half", "line 2: the part is worth 5 points"),
        ("```python\n### BEGIN SOLUTION\n```", "line 2: students would see"),
    ],
)
def test_a_fault_is_named(text, complaint):
    assert complaint in refusal(text)


def test_a_file_from_windows_or_word_is_the_same():
    clean = '## Part a\nOf {{ n }}?\n### Answer\n"mean"\n## Part b\nHow far?\n### Answer\n-2 * n'
    clean += "\n## Numbers\nn = -3 to 3"
    typed = clean.replace('"mean"', "“mean”").replace("-", "–").replace(" to ", "\xa0to\t")
    assert exercise("\ufeff" + typed.replace("\n", " \r\n")) == exercise(clean)
