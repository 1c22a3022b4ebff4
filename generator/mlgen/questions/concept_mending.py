"""Finding, in an edited pool, the statements or the prompt that a paper has."""

from collections.abc import Iterator

from mlgen.model.exercise import Exercise
from mlgen.questions.mending import CannotKeepError, likeness
from mlgen.questions.pools import Pool, Prompt, Statement

_STILL_THE_SAME = 0.5


def issued_statements(pool: Pool, issued: Exercise) -> list[Statement]:
    pairs = zip(issued.given["ideas"], _printed(issued), strict=True)
    found = [_statement(pool, idea, *printed) for idea, printed in pairs]
    true = sum(each.holds for each in found)
    if (issued.concept, true) == ("select-all", 0) or (
        issued.concept == "single-choice" and true != 1
    ):
        raise CannotKeepError(f"a paper would have {true} true statements to choose from")
    return found


def issued_prompt(pool: Pool, issued: Exercise) -> Prompt:
    text, place = issued.parts[0].prompt, int(issued.given["ideas"][0].partition(".")[2]) - 1
    nearest = max(pool.prompts, key=lambda each: likeness(each.text, text), default=None)
    least = _STILL_THE_SAME if nearest in pool.prompts[place : place + 1] else 0.9
    if not nearest or likeness(nearest.text, text) < least:
        raise _lost(text)
    return nearest


def _printed(issued: Exercise) -> Iterator[tuple[str, bool, str]]:
    """Each statement's text, whether it held, and the key's remark on it."""
    for part in issued.parts:
        remarks = [block.lines[0].remark for block in part.working]
        if issued.concept == "true-false":
            yield part.prompt, part.answer, remarks[0]
        else:
            for option, remark in zip(part.blanks[0].options, remarks, strict=True):
                yield option.text, option.value in part.answer, remark


def _statement(pool: Pool, idea: str, text: str, held: bool, remark: str) -> Statement:
    """A statement and its negation are much alike, so likeness alone may not change the key."""
    if same := [each for each in pool.statements if each.text == text]:
        return max(same, key=lambda each: each.idea == idea)
    of_idea = [each for each in pool.statements if each.idea == idea]
    explained = [each for each in of_idea if remark.endswith(each.why)]
    nearest = max(explained or of_idea, key=lambda each: likeness(each.text, text), default=None)
    is_near = nearest and likeness(nearest.text, text) >= _STILL_THE_SAME
    if not nearest or not ((explained or is_near) and nearest.holds == held):
        raise _lost(text)
    return nearest


def _lost(text: str) -> CannotKeepError:
    return CannotKeepError(
        f"mlgen cannot tell what has become of “{text[:80]}”, though it could follow a smaller "
        "edit, or one to the text or the key alone"
    )
