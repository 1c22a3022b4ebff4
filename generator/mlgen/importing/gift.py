"""Moodle's GIFT text, read by the rules of Moodle's own importer."""

import re
from collections.abc import Iterator
from functools import partial

from mlgen.importing import keys
from mlgen.importing.moodle import category_path
from mlgen.importing.source import GAP, Answer, Found, NotCarriedError, Part, SourceQuestion
from mlgen.importing.text_formats import as_html, words_of

# While a question is cut up, a noncharacter stands for each escaped sign.
_ESCAPED = {sign: chr(0xFDE0 + place) for place, sign in enumerate("\\:#={}~n")}
_RESTORED = str.maketrans({mark: sign.replace("n", "\n") for sign, mark in _ESCAPED.items()})
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_WEIGHT = re.compile(r"\s*%(-?[0-9]{1,3}(?:\.[0-9]*)?)%")
_TRUTHS = {"T": True, "TRUE": True, "F": False, "FALSE": False}


def gift_questions(text: str, category: tuple[str, ...]) -> Iterator[Found]:
    text = re.sub(r"(?m)^[^\S\n]*//.*\n?", "", text)
    text = re.sub(r"(?m)^[^\S\n]*\$CATEGORY:.*", r"\n\g<0>\n", text)
    path = category
    for block in filter(None, map(str.strip, re.split(r"\n\s*\n", text))):
        if block.startswith("$CATEGORY:"):
            path = category_path(block.partition(":")[2]) or category
            continue
        block = re.sub(r"\\([\\:#={}~n])", lambda found: _ESCAPED[found[1]], block)
        named = re.match(r"(?s)::(.*?)::", block)
        body = block[named.end() :] if named else block
        # Without a name, the words before the answers serve.
        name = named[1] if named else _FORMAT.sub("", re.sub(r"(?s)\{.*\}", " ", body))
        question = SourceQuestion(words_of(name.translate(_RESTORED))[:60], path)
        yield question, partial(_read, question, body)


def _read(question: SourceQuestion, body: str) -> None:
    if not re.search("[{}]", body):
        raise NotCarriedError("it is only text, with no answers between { and }")
    if not (found := re.fullmatch(r"([^{}]*)\{([^{}]*)\}([^{}]*)", body)):
        raise NotCarriedError(
            "it needs one { and one }. Leave an empty line between questions and none inside one, "
            r"and write other braces as \{ and \}"
        )
    before, inside, after = found.groups()
    after = re.sub(r"^[ \t]*//.*", "", after)
    text_format = stated[1] if (stated := _FORMAT.match(before)) else "moodle"
    question.statement = _html(before + (GAP + after if after.strip() else ""), text_format)
    if "####" in inside:
        inside, _, general = inside.rpartition("####")
        question.solution = _html(general, text_format)
    question.parts = _parts(question, inside.strip(), text_format)


def _parts(question: SourceQuestion, inside: str, text_format: str) -> list[Part]:
    html = partial(_html, text_format=text_format)
    if not inside:
        return [Part()]
    if inside.startswith("#"):
        listed, tilde, otherwise = inside[1:].partition("~")
        answers = _answers(listed, text_format)
        answers += [Answer("*", 0, html(otherwise.partition("#")[2]))] if tilde else []
        return [keys.number_part(question, answers)]
    if "~" in inside:
        if inside[0] not in "=~":
            raise NotCarriedError("its first option has no = or ~ before it")
        options = _answers(inside, text_format, is_choice=True)
        return [keys.choice_part(question, options, "=" not in inside, keeps_order=False)]
    if "=" in inside and "->" in inside:
        pairs = [each.partition("->") for each in inside.split("=") if each.strip()]
        if not all(arrow for _, arrow, _ in pairs):
            raise NotCarriedError(r"a pair lacks its ->. Write any other = as \=")
        texts = [(html(left), _html(right, "plain")) for left, _, right in pairs]
        return keys.matching_parts(question, texts)
    said, if_wrong, if_right = (*inside.split("#", 2), "", "")[:3]
    if (truth := _TRUTHS.get(said.strip())) is not None:
        right, wrong = (
            Answer(str(truth), 1, html(if_right)),
            Answer(str(not truth), 0, html(if_wrong)),
        )
        return [keys.truth_part(question, [right, wrong])]
    answers = _answers(inside, text_format)
    return [keys.word_part(question, answers, minds_case=False, has_wildcards=True)]


def _answers(listed: str, text_format: str, is_choice: bool = False) -> list[Answer]:
    answers = []
    for piece in filter(str.strip, re.split("(?=[=~])", listed)):
        credit = float(piece[0] == "=" or not is_choice)
        piece = piece.lstrip("=~")
        if weight := _WEIGHT.match(piece):
            credit, piece = float(weight[1]) / 100, piece[weight.end() :]
        text, _, feedback = piece.partition("#")
        text = _html(text, text_format) if is_choice else _plain(text)
        answers.append(Answer(text, credit, _html(feedback, text_format)))
    return answers


def _html(text: str, text_format: str) -> str:
    stated = _FORMAT.match(text)
    return as_html(_plain(text), stated[1] if stated else text_format)


def _plain(text: str) -> str:
    stated = _FORMAT.match(text)
    return text[stated.end() if stated else 0 :].translate(_RESTORED).strip()
