"""Takes off what programs, TeX and habit put around an answer, and that leaves its value alone."""

from functools import lru_cache

from mlgen.marking.vocabulary import LETTER, portable

_NUMBER = r"-?\d+(?:\.\d+)?"
_MODULE = r"\b(?:(?:np|numpy|torch|jnp|sp|sympy)\.)?"
_PLACES = r"s\.? ?f|d\.? ?p|sig\.? ?(?:fig|digit)s?|significant (?:figure|digit)s?|decimals?"
_ROUNDING = (
    rf"(?:rounded |correct )?(?:to )?(?:\d|two|three|four) ?(?:decimal places?|{_PLACES})"
    r"|rounded(?: up| down| off)?|approx(?:imately)?|exact(?:ly)?|প্রায়"
)
_TEX = [
    (r"^\$\$?([^$]+)\$\$?|^\\[(\[]([\s\S]+)\\[)\]]$", r"\1\2"),
    (r" ?\\\\ ?", "\n"),
    (r"\\(?:left|right|displaystyle|[,!])|\\(?:begin|end)\{[pb]?matrix\}", ""),
    (r"\\(?:text|mathrm)\{([^{}]*)\}|\\[ ;]", r" \1"),
    (r"\{(,)\}|\\(%)", r"\1\2"),
    # A space keeps the 1 of 1\frac{1}{2} out of the numerator.
    (rf"\\[dt]?frac ?(?:\{{({_NUMBER})\}} ?\{{({_NUMBER})\}}|(\d)(\d))(?!\d)", r" \1\3/\2\4"),
    (r"- (?=\d+/)", "-"),
    (r"\\boxed\{([^{}]*)\}", r"\1"),
    (r"\\(?:times|cdot)\b", "×"),
    (r"\\approx\b", "≈"),
]
_PROGRAMS = [
    # A notebook's and R's prompts, and the headings of R's rows and columns.
    (r"^out ?\[\d+\]:|(^|\n) ?(?:##|#>) ", r"\1"),
    (r"\[,\d+\]|\[\d+,\](?= [-\d])", "\n"),
    (r"^\s*\[1\] (?=[^\[(])|\n ?\[\d+\] (?=[-\d])", " "),
    (r", ?(?:dtype|grad_fn|device|requires_grad)=[^,()]+", ""),
    (rf"{_MODULE}(?:float\d*|int\d+)\(([-+\d.e]+)\)", r"\1"),
    (rf"{_MODULE}(?:fraction|rational)\((-?\d+), ?(\d+)\)", r"\1/\2"),
    (rf"{_MODULE}(?:array|tensor)\(([-+\d.e]+)\)", r"\1"),
    # Not R's matrix(c(...)) or cbind, which fill by column.
    (rf"{_MODULE}(?:(?:array|tensor|matrix)(?=\(\[)|(?:c|rbind)(?=\((?:c\(|[-\d. ]+,)))", ""),
]
_HABITS = [
    (r'^"([^"]*)"$|^([^\']*\d)[\',]$', r"\1\2"),
    (rf"(?: ?\((?:{_ROUNDING})\.?\)|,? (?:{_ROUNDING}))\.?$", ""),
    (r"(?<=\d)\.{3,}(?![\d.])", ""),
    (rf"(?<=[^=\s])(?: (?:is|are|equals|হলো|হল):? )|(?<={LETTER})(\d? ?):(?!=)", r"\1="),
    (r"(^|= ?)(-?)(?:%|শতকরা) ?(-?[\d.,]*\d)", r"\1\2\3%"),
    (rf"(?<=\d) ?\(((?:{LETTER}|[%°/ ])+)\)$", r" \1"),
    (rf"(?<={LETTER}) squared$", "^2"),
    (r" {2,}", " "),
]
REWRITES = [(portable(pattern), result) for pattern, result in (*_TEX, *_PROGRAMS, *_HABITS)]


def in_plain_notation(text: str) -> str:
    for pattern, result in REWRITES:
        text = pattern.sub(result, text)
    return text.strip()


@lru_cache(maxsize=4096)
def without_markup(markdown: str) -> str:
    if "$" not in markdown:
        return " ".join(markdown.replace("**", "").split())
    from mlgen.render.formulas import plain_text  # slow to import

    return plain_text(markdown)
