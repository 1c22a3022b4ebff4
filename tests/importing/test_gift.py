"""GIFT questions keep their keys, or are named with the reason."""

import pytest

from helpers.exports import carried, imported, key, reason, seen


@pytest.mark.parametrize(
    ("answers", "wanted", "lost"),
    [
        ("=ridge ~lasso ~PCA", {"ridge"}, ""),
        (r"~a\=1 =a\=2 \{b\} ~a\~3", {"a=2 {b}"}, ""),
        ("=ridge ~%50%lasso", {"ridge"}, "partial credit of 50% for 'lasso'"),
        ("=ridge ~%-25%lasso", {"ridge"}, "negative marks"),
        ("~%50%ridge ~%50%lasso ~%-100%PCA", {"ridge", "lasso"}, "partly right ticks"),
        ("T", True, ""),
        ("FALSE#No#Yes", False, ""),
        ("=ridge =L2 penalty", ["ridge", "L2 penalty"], ""),
        (
            "=*ridge*regression* =a*b",
            ["ridge regression"],
            "wildcards in '*ridge*regression*', 'a*b'",
        ),
        (r"=A\*", ["A*"], ""),
        ('=ridge ="L2"', ["ridge"], "double quotes"),
        ("#3.14159:0.00001", (3.14159, 0.00001), ""),
        ("#-5..-1", (-3, 2), ""),
        ("#1822", (1822, 0), ""),
        ("#6.02e23:1e21", (602 * 10**21, 1e21), ""),
        ("#=1..2 =2..5", (3, 2), ""),
        ("#=10:1 =%50%10:3 ~#No", (10, 1), "partial credit of 50%"),
    ],
)
def test_the_key_is_kept(answers, wanted, lost):
    made, losses = carried(f"::Name:: Which? {{{answers}}}")
    assert key(made.parts[0]) == wanted
    assert [lost in each for each in losses] == [True] * bool(lost)


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("Which? {=a =b ~c}", "several earn full marks"),
        ("Which? {=%50%a =%50%b}", "no answer earns full marks"),
        ("Which? {#=1:0.1 =5:0.1}", "separate ranges"),
        ("Which? {#=%0%10:0.1 =10:1}", "earns less"),
        ("Which? {#1,5}", "'1,5' is not a number"),
        ("Which? { // it is a\n=a ~b}", "no = or ~"),
        ("Which? {=*}", "a pattern"),
        ("Which? {=a ~a}", "different options"),
        ("One? {T}\nTwo? {=secret}", "empty line between questions"),
        ("::Name:: {T}", "its text is empty"),
    ],
)
def test_a_key_that_would_change_is_named(typed, why):
    assert why in reason(typed)


def test_students_see_nothing_of_the_key():
    made, _ = carried(
        "// SECRET\n::SECRET::A {=tree#SECRET one ~line#SECRET two ####SECRET three} splits."
    )
    assert made.statement == "A ______ splits."
    assert "SECRET" not in seen(made)
    assert made.parts[0].solution == "SECRET three"
    feedback = {each.reason[4:] for each in made.parts[0].working}
    assert feedback == {"tree — SECRET one", "line — SECRET two"}
    assert "SECRET" not in seen(carried("::Other::Is it? {T} // SECRET")[0])


def test_each_thing_to_match_is_a_part():
    made, _ = carried("Match. {=ridge -> L2 =lasso -> L1 =net -> L1 = -> L0}")
    assert [(part.prompt.split()[0], key(part)) for part in made.parts] == [
        ("ridge", {"L2"}),
        ("lasso", {"L1"}),
        ("net", {"L1"}),
    ]
    assert {each.text for each in made.parts[0].blanks[0].options} == {"L0", "L1", "L2"}


@pytest.mark.parametrize(
    ("typed", "statement"),
    [
        ("Is x<y and y>z?\nSay.", "Is x\\<y and y>z?  \nSay."),
        (r"[markdown]Is **this** \(a_1 * b_1 * c\)?", r"Is **this** \(a_1 * b_1 * c\)?"),
        ("[plain]<b>x</b>", r"\<b>x\</b>"),
        (r"[html]<b>Find</b> $$\\frac\{1\}\{2\}$$", r"**Find** $$\frac{1}{2}$$"),
    ],
)
def test_each_format_of_text_is_read(typed, statement):
    made, _ = carried(typed + " {}")
    assert (made.statement, made.parts[0].blanks[0].kind) == (statement, "prose")


def test_windows_text_and_categories():
    typed = "\ufeff$CATEGORY: $course$/top/Week 1/A//B\r\n::Größe::One? {T}\r\n \r\nOnly text\r\n"
    first, second = imported(typed)
    assert first.path.as_posix() == "questions/week-1/a-b/grosse.md"
    assert (second.source, second.path) == ("bank, question 2 (Only text)", None)
