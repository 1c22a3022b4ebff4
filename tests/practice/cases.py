"""One table of typed answers, which the marker and the page must judge alike."""

from typing import NamedTuple

from mlgen.assignment.responses import columns_of
from mlgen.marking.marker import TOO_FEW_FIGURES, Marker
from mlgen.marking.reading import as_typed
from mlgen.model.exercise import Blank, Exercise, Option, Part, Slip


class Case(NamedTuple):
    part: Part
    # For each blank, the text in each of its boxes. A choice holds its option's number.
    typed: list[list[str]]
    # For each blank: right, wrong, coarse, review, unanswered, or the name of a slip.
    verdicts: list[str]


def part_of(*blanks, prompt="", inherited=False, **slips):
    named = [Slip(name, answer, "", "slipped.", inherited) for name, answer in slips.items()]
    return Part("a", "asked", prompt, 1, None, None, named, list(blanks), [])


def number(answer, label=""):
    return Blank("number", label, answer, abs(answer) / 500 or 0.001, "")


def count(answer, **bounds):
    return Blank("count", "", answer, 0, "", **bounds)


YES_OR_NO = Blank("choice", "", True, 0, "", [Option(True, "reject"), Option(False, "keep")])
TICKS = part_of(
    Blank("letters", "", "AC", 0, "", [Option(x, f"claim {x * 2}") for x in "ABC"]), one="A"
)
WORD = part_of(Blank("word", "", "cross-entropy", 0, "", also=["the log loss", "A*", "$\\chi^2$"]))
NONE = part_of(Blank("word", "", "none", 0, ""))
KAPPA = part_of(number(24 / 49), forgot=0.75, near=0.754)
NEGATIVE = part_of(number(-1.5), sign=1.4)
USERS = part_of(count(8158), halved=4079)
VECTOR = part_of(Blank("vector", "", [0.5, -1.5], [0.002, 0.002], ""), swapped=[-1.5, 0.5], cut=[1])
MATRIX = part_of(
    Blank("matrix", "", [[1, 2, 3], [4, 5, 0.5]], [[0.01] * 3] * 2, ""),
    doubled=[[2, 4, 6], [8, 10, 1]],
)
DIRECTION = part_of(Blank("direction", "", [1, -2], [0.022, 0.022], ""), other=[2, 1])
THREE = part_of(number(0.25), number(4.0), count(7), all=[0.5, 8.0, 9], last=[0.25, 4.0, 9])
DECIDED = part_of(number(2.5), YES_OR_NO, rootless=[1.2, False])
GIGABYTES = part_of(number(22.4, "$S$ (GB) ="), prompt="Find its size, and a chunk's in MB.")
MILLIONS = part_of(number(3.0, "$R$ (millions) ="), prompt="How many rows fit?")
MINUTES = part_of(number(5.0), prompt="At that hour, how long do parcels take, in minutes?")
RATE = part_of(number(5.0), prompt="Give the rise in photos per second.")
PER_CENT = part_of(number(0.4, r"$\Delta$ in per cent:"))

# Answers are parted by |, a part's blanks by &&, and a blank's boxes by @.
_TABLE = [
    (KAPPA, "right", "0.49|.49|0,49|,49|49%|49 %|49 per cent|24/49|24 / 49|4.9e-1|4.9E-01|+0.49"),
    (KAPPA, "right", "৪৯ শতাংশ|০.৪৯ টাকা|২৪/৪৯"),
    (KAPPA, "right", "০.৪৯|٠٫٤٩|０.４９|4.9×10⁻¹|4.9 x 10^-1|4.9*10**(-1)|κ = 24/49 ≈ 0.49"),
    (KAPPA, "right", "=0.49|'24/49|0.49.|~0.49|about 0.49|0.49 units|[0.49]|\u200b0.49\u00a0"),
    (KAPPA, "wrong", "0.94|-0.49|12 users|0|1½|0.4887|0.4909|0.77"),
    (KAPPA, "coarse", "0.5|1/2"),
    (KAPPA, "forgot", "0.75|3/4|75%|0.749"),
    (KAPPA, "near", "0.754|0.753"),
    (KAPPA, "unanswered", "| |-|—|--"),
    (KAPPA, "review", "49|0.49%|490 ms|0.2+0.29|0.49 or 0.6|<0.49|1/0|nan|inf|1e999|0.49-|half"),
    (KAPPA, "review", "2026-01-02|2-Jan|Jan-02|1/2/2026|46024|#VALUE!|9**9**9|0.49 pi|0.49 π"),
    (KAPPA, "review", "1,2,3|0..49|0.49 0.49|sqrt(0.24)|alert(1)|<b>0.49</b>|--0.49|3 quarters"),
    (KAPPA, "review", "1" * 121 + "|" + "1" * 1001),
    (KAPPA, "right", "0.49 (rounded)|0.4898 (4 s.f.)|0.49 to 2 dp|0.49...|0.4897…|0.49 e0|%49"),
    (KAPPA, "right", "kappa is 0.49|Answer: 0.49|the F1 is about 0.49|%48,98|24/49 (0.49)"),
    (KAPPA, "right", "np.float64(0.49)|[1] 0.49|## [1] 0.49|array([0.49])|Fraction(24, 49)"),
    (KAPPA, "right", "tensor(0.4898, grad_fn=<DivBackward0>)|ans =\n\n  0.4898|Out[3]: 0.49"),
    (KAPPA, "right", r"\frac{24}{49}|$\kappa \approx 0{,}49$|\(49\%\)|4.9 \times 10^{-1}"),
    (KAPPA, "right", "P(A or B) = 0.49|k = 24/49\n= 0.49|49% of users|শতকরা ৪৯"),
    (KAPPA, "unanswered", "idk|n/a|NA|?|???|skip|No idea.|I don't know|জানি না"),
    (KAPPA, "review", "k = 0.4 or k = 0.49|k = 0.4, k = 0.49|k=0.4 k=0.49|0.4 (0.49)|0.49 (0.4)"),
    (KAPPA, "review", "it is not 0.49|0.49?|maybe 0.49|0.49 at most|k != 0.49|k <= 0.49|#N/A"),
    (KAPPA, "review", "0.49 bits|12 months|0.49 Millionen|0.49 dozen|0.49‰|0.49 squared|none"),
    (KAPPA, "review", r"3.4.|03/05|01.05|1/2026|14671|np.exp(0.49)|\frac{24}{49}2|0.49 (or less)"),
    (KAPPA, "review", "a = 0.4 b = 0.49|x is 0.4 y is 0.49|0.4\nk=0.49|int(0.49)"),
    (KAPPA, "right", "'0.49'|\"0.49\"|0.49,|k = 2 x 0.245 = 0.49"),
    (KAPPA, "wrong", "0.49k|0.49 million|0.49 হাজার"),
    (part_of(count(3)), "review", "03. Apr|3.апр|03. Mrz|3-avr.|3 ene|03/set|3月4日|3월 4일|3 kwi"),
    (part_of(count(3)), "review", "03.05.2026|2026. 03. 04.|Jan 03|3:4|03:04:00|3:04 AM|3 Μαρ"),
    (part_of(count(3), prompt="How many sets?"), "review", "3.set|3 set|03/set"),
    (part_of(count(3), prompt="How many sets?"), "right", "3 sets|৩টি|3 in total"),
    (GIGABYTES, "right", "22.4|22.4 GB|22.4gb|22.4 (GB)|22,400 MB|20.86 GiB"),
    (GIGABYTES, "right", r"22.4e9 bytes|$22.4\,\text{GB}$|22400 MB = 22.4 GB"),
    (GIGABYTES, "wrong", "22.4 MB|22.4 GiB|22.4 bytes|22400 GB|22.4k"),
    (GIGABYTES, "review", "22.4 kg|22.4 Go|$22.4|22.4 GB/s"),
    (part_of(number(5.0, "t")), "right", "5"),
    (part_of(number(5.0, "t")), "review", "5 kg|5000 kg|5 t"),
    (part_of(number(5.0, "f(t) =")), "review", "5 kg|5000 kg"),
    (part_of(number(5.0, "Time t ="), prompt="Give it in minutes."), "right", "5 min"),
    (part_of(number(5.0, "m (kg) =")), "right", "5 kg|5000 g"),
    (part_of(number(5.0, "m (kg) =")), "review", "5 m|500 cm"),
    (part_of(number(5.0, "Mass (t) =")), "right", "5 t|5000 kg"),
    (MILLIONS, "right", "3|3 million|3M|3 million rows|3000k|৩০ লাখ"),
    (MILLIONS, "wrong", "3k|3 billion"),
    (MILLIONS, "review", "3,000,000 rows"),
    (MINUTES, "right", "5 min|5 minutes|5 mins.|৫ মিনিট|5 minutes per parcel"),
    (MINUTES, "review", "5 hours|300 s|5 m|5 km|5 per minute|৫ ঘণ্টা"),
    (RATE, "right", "5 photos per second|5/s|5 photos/sec|5 a second"),
    (RATE, "review", "5 per minute|300/min|5 seconds|5 per thousand"),
    (PER_CENT, "right", "0.4|0.4%|%0,4|0.4 percentage points"),
    (PER_CENT, "review", "40%|0.4% decrease"),
    (part_of(number(0.4), prompt="Give a proportion, not a percentage."), "review", "0.4%"),
    (VECTOR, "right", "c(0.5, -1.5)@|[1]  0.5 -1.5@|array([ 0.5, -1.5])@|v =\n 0.5000\n -1.5000@"),
    (VECTOR, "right", "tensor([ 0.5000, -1.5000], dtype=torch.float64)@|np.array([.5, -1.5])@"),
    (VECTOR, "right", r"[np.float64(0.5), np.float64(-1.5)]@|\frac12@-\frac{3}{2}"),
    (VECTOR, "review", "v = (1, 1) or v = (0.5, -1.5)@|np.exp([0.5, -1.5])@"),
    (part_of(Blank("vector", "", [1, 2], [0, 0], "")), "review", "[1] 2@"),
    (MATRIX, "right", "     [,1] [,2] [,3]\n[1,]    1    2  3.0\n[2,]    4    5  0.5@@@@@"),
    (MATRIX, "right", "array([[1. , 2. , 3. ],\n  [4. , 5. , 0.5]])@@@@@|A =\n1 2 3\n4 5 .5@@@@@"),
    (MATRIX, "right", r"\begin{bmatrix} 1 & 2 & 3 \\ 4 & 5 & \frac{1}{2} \end{bmatrix}@@@@@"),
    (MATRIX, "review", "matrix(c(1,2,3,4,5,0.5), nrow=2)@@@@@|cbind(c(1,2,3), c(4,5,0.5))@@@@@"),
    (NEGATIVE, "right", "−1.5|–1,5|- 1.5|-3/2|3/-2|-1 1/2|-1½|-$1.50|$-1.5|(-1.5)|-১.৫"),
    (NEGATIVE, "review", "(1.5)"),
    (NEGATIVE, "coarse", "-2"),
    (NEGATIVE, "sign", "1.4|7/5"),
    (part_of(number(1.325)), "coarse", "1.33|1.3|1"),
    (part_of(number(1.325)), "wrong", "1.32"),
    (part_of(number(0.0)), "right", "0|-0|0.001|0%"),
    (part_of(number(0.0)), "wrong", "0.0011|5 items"),
    (part_of(number(5.0)), "right", "4.99|5.01"),
    (part_of(number(5.0)), "wrong", "4.9899|5.0101"),
    (part_of(number(102.0)), "review", "10²"),
    (part_of(number(8.158), prompt="Give the area in metres."), "right", "8,158|8.158|8,158 m²"),
    (part_of(number(1234567.0)), "right", "1,234,567|12,34,567|1.234.567"),
    (part_of(number(49.0), prompt="Give it as a percentage."), "right", "49|49%"),
    (part_of(number(49.0), prompt="Find the 95% limit."), "review", "49%"),
    (USERS, "right", "8158|8,158|8 158|8'158|8,158.0|8.158,0|৮,১৫৮|8158 users|$8,158|8.158 k"),
    (USERS, "review", "8.158|8158 km/h|8158 m"),
    (USERS, "wrong", "8157|8158.5|4080|8000"),
    (USERS, "halved", "4079|4,079"),
    (part_of(count(63, bounds=(63, 65))), "right", "63|65"),
    (part_of(count(63, bounds=(63, 65))), "wrong", "62|66"),
    (VECTOR, "right", "0.5@-1.5|1/2@−3 / 2|0,5@-1,5|50%@-১.৫|(0.5, -1.5)@|[.5 -1.5]@|0.5,-1.5@"),
    (VECTOR, "right", "0,5; -1,5@|(1/2, -3 / 2)^T@|v = (0,5, -1,5)@|x = 0.5, y = -1.5@"),
    (VECTOR, "wrong", "0.5@1.5|0.503@-1.5|(1, 1)@"),
    (VECTOR, "swapped", "-1.5@0.5|(-3/2, 1/2)@"),
    (VECTOR, "review", "0.5@|@-1.5|1 2 3@|a@b|0.5 m@-1.5 m|0.5@1 2"),
    (VECTOR, "unanswered", "@| @ "),
    (MATRIX, "right", "1@2@3@4@5@1/2|[[1,2,3],[4,5,0.5]]@@@@@|1 2 3; 4 5 0,5@@@@@"),
    (MATRIX, "wrong", "1@4@2@5@3@0.5"),
    (MATRIX, "doubled", "2@4@6@8@10@1"),
    (MATRIX, "review", "1 2; 3 4; 5 0.5@@@@@|1@2@3@4@5@"),
    (DIRECTION, "right", "1@-2|-3@6|0.447@-0.894"),
    (DIRECTION, "wrong", "0@0|1@2|1@0"),
    (DIRECTION, "other", "2@1|-0.894@-0.447"),
    (part_of(YES_OR_NO), "right", "0"),
    (part_of(YES_OR_NO), "wrong", "1"),
    (part_of(YES_OR_NO), "unanswered", ""),
    (TICKS, "right", "0@2"),
    (TICKS, "wrong", "0@1@2|2"),
    (TICKS, "one", "0"),
    (WORD, "right", 'Cross Entropy.|crossentropy|"a cross–entropy"|log-loss|a*'),
    (WORD, "review", "cross entorpy|cross entropies|log loss or hinge|" + "x" * 1001),
    (WORD, "wrong", "hinge|the margin"),
    (WORD, "unanswered", "|?|idk"),
    (NONE, "right", "None"),
    (THREE, "right right right", "1/4&&4&&7"),
    (THREE, "right unanswered wrong", "1/4&&&&8"),
    (THREE, "all all all", "0.5&&8&&9"),
    (THREE, "all all unanswered", "0.5&&8&&"),
    (THREE, "wrong unanswered unanswered", "0.5&&&&"),
    (THREE, "right right last", "0.25&&4&&9"),
    (THREE, "review wrong last", "a quarter&&5&&9"),
    (DECIDED, "rootless rootless", "1.2&&1"),
    (DECIDED, "right wrong", "2.5&&1"),
    # A slip settles a doubt, unless an earlier part is to blame.
    (part_of(number(0.3), scaled=30.0), "scaled", "30"),
    (part_of(number(0.3), scaled=30.0, inherited=True), "review", "30"),
]
CASES = [
    Case(part, [blank.split("@") for blank in typed.split("&&")], verdicts.split())
    for part, verdicts, ways in _TABLE
    for typed in ways.split("|")
]


class _WithoutFollowThrough(Marker):
    def _follow_through(self, exercise, parts):
        """The page cannot run the solver."""

    def _follow_expressions(self, boxes):
        """It judges one part at a time, without the earlier formulas."""


def graded(part, typed, digits=4, statement=""):
    """The verdicts of `mlgen grade` on the same answers in a table of responses, and its values."""
    cells = map(_as_cell, part.blanks, typed)
    exercise = Exercise("", 1, "", 1, digits, {}, {}, statement, "", [], [part], "")
    row = dict(zip(columns_of(1, part), cells, strict=True))
    (marked,) = _WithoutFollowThrough().mark(exercise, 1, row)
    verdicts = [
        "coarse"
        if mark.note == TOO_FEW_FIGURES
        else mark.verdict.replace("slip", marked.slip or "")
        for mark in marked.blanks
    ]
    return verdicts, [mark.value for mark in marked.blanks]


def _as_cell(blank, boxes):
    if blank.kind == "letters":
        return "".join(blank.options[int(box)].value for box in boxes)
    if blank.kind == "choice":
        return boxes[0] and as_typed(blank.options[int(boxes[0])].value, 0)
    return "; ".join(box for box in boxes if box.strip())
