"""Text on the wrong side of a heading: a model answer on the paper, or a part in the key."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from mlgen.questions.own.parts import QuestionPart
from mlgen.questions.own.passage import Passage
from mlgen.questions.own.sections import Section
from mlgen.questions.own.worth import POINTS
from mlgen.text.spans import blanked

_ASKS = re.compile(
    r"\?|(?:^|[.:,)] )[\W\d]{0,8}(?:prove|show|find|explain|derive|compute|calculate|give|state"
    r"|describe|discuss|compare|write|sketch|draw|name|list|define|justify|estimate|evaluate|solve"
    r"|determine|argue|identify|interpret|complete|implement|design|suggest|plot)\b",
    re.IGNORECASE | re.MULTILINE,
)
_HEADING = re.compile(r"^ {0,3}#{1,6} +(.+)|(?<=\n\n)(\w.*)\n(?:={3,}|-{3,}) *$", re.MULTILINE)
_ARGUMENT = r"(?:proof|working|reasoning|justification|derivation|argument|calculation)s?"
_OF_AN_ANSWER = re.compile(
    rf"(?:\w+ )?{_ARGUMENT}(?: (?:sketch|outline|idea|of .*))?|why\b.*|rationale|sketch|worked .*"
    r"|(?:expected|correct|model|ideal|sample) (?:response|option|choice)|key (?:points|ideas?)"
    r"|.*\b(?:for|to) (?:the )?(?:tas?|teachers?|tutors?|instructors?|examiners?|staff|me|self)"
    r"|(?:ta|teacher|tutor|examiner|private)(?:['’]?s)? notes?|common (?:mistakes|errors)|প্রমাণ|ব্যাখ্যা"
)
_FOR_STUDENTS = re.compile(
    r"hint|data|background|context|given|table|figure|code|output|formula|definition|notation"
    r"|assum|instruction|remind|setup|setting|scenario|example|task|question|problem|requirement"
    r"|submi|reference|appendix|information|theorem|claim|^notes?$|^your "
)
# The question is about the argument that it prints.
_TO_BE_JUDGED = re.compile(
    rf"\b(?:flaw|mistake|wrong with|errors? in|fill in)|\b(?:this|following|the student['’]s) "
    rf"(?:\w+ )?{_ARGUMENT}|{_ARGUMENT} below|\bcomplete the {_ARGUMENT}",
    re.IGNORECASE,
)
_PROOF = re.compile(r"^[>*_ ]*(Proof)(?:[*_]*[.:]|[*_]+ *$)[*_]*\s*(?![_….]{3})\S", re.MULTILINE)
_LABEL = re.compile(
    r"^ ?[*_]{0,2}(?:(?P<word>(?i:part|question|problem) |Q)\(?(?P<named>[a-zA-Z]|\d{1,2})\b"
    r"(?=[).:*_]| ?[(\[–—-]| *$)|\(?(?P<bare>[a-z]|ii|iii|iv|\d{1,2})[.)](?=[*_ ]))",
    re.MULTILINE,
)
_BEFORE = dict(zip(ascii_lowercase[1:], ascii_lowercase, strict=False))
_BEFORE |= {"ii": "i", "iii": "ii", "iv": "iii"} | {str(n + 1): str(n) for n in range(1, 26)}
_WORTH_OR_QUESTION = re.compile(rf"\?\W*$|[(\[][\d.]+ ?{POINTS}", re.IGNORECASE)


def refuse_model_answers(title: str, statement: Passage, parts: list[QuestionPart]) -> None:
    for part in parts:
        has_key = bool(part.answers or part.solution or part.rubric)
        for passage in (statement, part.prompt):
            is_last = passage is part.prompt or not (parts[1:] or part.prompt.text)
            asked = f"{title}\n{statement.text}\n{part.prompt.text}"
            for found in _model_answers(title, passage, asked, is_last and not has_key):
                raise passage.at(found.start()).error(
                    f"students would see what stands under '{(found[1] or found[2])[:40]}'. If "
                    "they must not, call it ### Solution. If they should, reword or remove it."
                )


def _model_answers(
    title: str, passage: Passage, asked: str, lacks_key: bool
) -> Iterator[re.Match[str]]:
    text, is_judged = blanked(passage.text, "code", "maths"), _TO_BE_JUDGED.search(asked)
    headings = [*_HEADING.finditer(text)]
    for found, after in zip(headings, [*headings[1:], None], strict=False):
        name = (found[1] or found[2]).lower().strip("*_:.?# ")
        below = text[found.end() : after.start() if after else None]
        # With nothing below it, it heads the student's own work.
        if is_judged or name.startswith("your ") or not below.strip("_….\\ \n"):
            continue
        follows_question = _ASKS.search(f"{title}\n{text[: found.start()]}")
        is_unknown = not (after or _FOR_STUDENTS.search(name) or _ASKS.search(below))
        is_more_asked = name.startswith("why") and not follows_question
        if (_OF_AN_ANSWER.fullmatch(name) and not is_more_asked) or (
            lacks_key and is_unknown and follows_question
        ):
            yield found
    proof = _PROOF.search(text) if lacks_key and not is_judged else None
    if proof and re.search(r"(?i)\b(?:prove|show that)\b", text[: proof.start()]):
        yield proof


def refuse_parts_in_key(statement: Passage, sections: list[Section]) -> None:
    parts = [each for each in sections if each.kind == "part"]
    shown = "\n".join([statement.text, *(each.body.text for each in parts)])
    printed = {*_labels(shown), *re.findall(r"(?<!\S)\(?(\w{1,3})\)", shown.lower())}
    printed |= {*ascii_lowercase[: len(parts)], *(each.part for each in parts)}
    has_options = False
    for section in sections:
        if section.kind in ("part", "answer"):
            has_options = section.kind == "answer" and "[" in section.body.text
        if section.kind not in ("solution", "rubric"):
            continue
        text = blanked(section.body.text, "code", "maths")
        for found, label in zip(_LABEL.finditer(text), _labels(text), strict=True):
            if label in printed or label not in _BEFORE:
                continue
            line = text[found.start() :].partition("\n")[0]
            is_next = bool(found["word"]) or _BEFORE[label] in printed
            if _BEFORE[label] in _labels(text[: found.start()]):  # the key has a list of its own
                is_asked = section.kind == "solution" and _WORTH_OR_QUESTION.search(line)
                is_part = is_next and bool(is_asked)
            else:
                is_part = (is_next and not has_options) or bool(found["word"] or _ASKS.search(line))
            if is_part:
                seen = section.body.text[found.start() :][: min(len(line), 40)].strip()
                raise section.body.at(found.start()).error(
                    f"'{seen}' would be read as more of the {section.kind} above it, and left off "
                    "the paper. Start every part with a heading, such as ## Part b (2 points). If "
                    "it belongs to the key, start the line with other words."
                )


def _labels(text: str) -> list[str]:
    return [(each["named"] or each["bare"]).lower() for each in _LABEL.finditer(text)]
