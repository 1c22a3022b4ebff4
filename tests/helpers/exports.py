"""Small exports of Moodle and Canvas, and the exercises that importing them gives."""

import zipfile
from html import escape
from io import BytesIO
from pathlib import Path

import msgspec
from PIL import Image

from helpers.question_files import exercise
from mlgen.api.importing import import_questions
from mlgen.questions.views import exercise_view


def png(shade=0):
    Image.new("L", (8, 8), shade).save(content := BytesIO(), "png")
    return content.getvalue()


def imported(content, name="bank"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return import_questions(name)


def carried(content, seed=0):
    """The exercise of an export's one question, and what was lost."""
    (result,) = imported(content)
    assert result.path, result.reason
    for picture in result.path.parent.glob("picture-*"):
        Path(picture.name).write_bytes(picture.read_bytes())
    return exercise(result.path.read_text("utf-8"), seed), result.lost


def reason(content):
    (result,) = imported(content)
    assert not result.path
    assert not Path("questions").exists()
    return result.reason


def seen(made):
    return msgspec.json.encode(exercise_view(made)).decode()


def key(part):
    """The right options' texts, a word's spellings, a number with its tolerance, or the answer."""
    (blank,) = part.blanks
    if blank.kind in ("choice", "letters") and isinstance(blank.answer, str):
        return {each.text for each in blank.options if each.value in blank.answer}
    if blank.kind == "word":
        return [blank.answer, *blank.also]
    return (blank.answer, round(blank.tolerance, 12)) if blank.is_numeric else blank.answer


def text(tag, html, inside=""):
    return f'<{tag} format="html"><text><![CDATA[{html}]]></text>{inside}</{tag}>'


def answer(said, percent=100, feedback="", inside=""):
    inside += text("feedback", feedback)
    return f'<answer fraction="{percent}"><text>{escape(said)}</text>{inside}</answer>'


def moodle(kind, html, *inside, files="", name="Q"):
    return (
        f'<quiz><question type="{kind}"><name><text>{name}</text></name>'
        f"{text('questiontext', html, files)}{''.join(inside)}</question></quiz>"
    )


def material(html):
    return f'<material><mattext texttype="text/html">{escape(html)}</mattext></material>'


def menu(name, options, prompt=""):
    labels = (
        f'<response_label ident="{n}">{material(x)}</response_label>' for n, x in options.items()
    )
    choices = f"<render_choice>{''.join(labels)}</render_choice>"
    return f'<response_lid ident="{name}">{material(prompt)}{choices}</response_lid>'


def equal(value, name="response1"):
    return f'<varequal respident="{name}">{value}</varequal>'


def item(kind, html, menus="", right=(), more="", points=1):
    settings = {"question_type": f"{kind}_question", "points_possible": points}
    fields = "".join(
        f"<qtimetadatafield><fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry>"
        "</qtimetadatafield>"
        for label, entry in settings.items()
    )
    conditions = "".join(
        f"<respcondition><conditionvar>{each}</conditionvar><setvar>100</setvar></respcondition>"
        for each in right
    )
    return (
        f'<item title="Q"><itemmetadata><qtimetadata>{fields}</qtimetadata></itemmetadata>'
        f"<presentation>{material(html)}{menus}</presentation>"
        f"<resprocessing>{conditions}</resprocessing>{more}</item>"
    )


def quiz(*items):
    return (
        '<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">'
        f'<assessment ident="g1" title="Week 1"><section>{"".join(items)}</section></assessment>'
        "</questestinterop>"
    )


def zipped(files):
    with zipfile.ZipFile(content := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
