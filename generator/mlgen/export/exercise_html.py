"""An exercise as HTML for a learning system: TeX for its MathJax, and figures as files.

Neither system takes a stylesheet, so the little styling there is goes in attributes.
"""

import re
from base64 import b64decode
from collections.abc import Iterable
from functools import cached_property, partial
from hashlib import blake2b

from markupsafe import Markup, escape

from mlgen.export.items import ExportItem, Offer
from mlgen.languages import load_language
from mlgen.model.exercise import Blank, Exercise
from mlgen.model.view import ExerciseView
from mlgen.questions.registry import key_slips
from mlgen.questions.views import exercise_view
from mlgen.render.figures.bitmaps import png_of
from mlgen.render.figures.drawing import Drawing
from mlgen.render.markup import Html
from mlgen.render.statistical_tables import statistical_table
from mlgen.render.template_views import for_menus
from mlgen.support.templates import templates_in
from mlgen.text.parsing import has_blocks

# A drawing's text is set smaller than a web page's.
_FIGURE_ENLARGEMENT = 1.3
_TABLE = re.compile(r'<table(?: class="long[^"]*")?>(.*?)</table>', re.DOTALL)
_STYLED_TABLE = (
    '<div style="overflow-x: auto">'
    '<table class="table table-sm table-bordered" border="1" cellpadding="5" '
    r'style="border-collapse: collapse; width: auto; margin: 0.8em 0; text-align: center">\1'
    "</table></div>"
)
_CODE = '<pre style="padding: 0.5em; border-left: 3px solid #999; overflow-x: auto">'
_STYLED = {
    "<pre>": _CODE,
    '<pre class="long">': _CODE,
    '<p class="display">': '<p style="text-align: center">',
    ' class="left"': ' style="text-align: left"',
    ' class="right"': ' style="text-align: right"',
}


class WebTypesetter:
    """Keeps the figures that it has met, by file name."""

    # MathJax does not break a formula, so longer ones are cut.
    line_ems = 30.0

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self.pictures: dict[str, bytes] = {}

    def __call__(self, tex: str, display: bool) -> str:
        # Canvas does not look for \[, and Moodle does not look for $.
        style = r"\displaystyle " if display else ""
        return rf"\({style}{escape(tex)}\)"

    def boxes(self, box: object) -> str:
        raise TypeError("A learning system draws its own answer boxes.")

    def drawing(self, drawing: Drawing, alt: str) -> str:
        content = png_of(drawing)
        name = f"figure-{blake2b(content, digest_size=8).hexdigest()}.png"
        self.pictures[name] = content
        width = round(_FIGURE_ENLARGEMENT * drawing.size[0])
        return (
            f'<img src="{self._folder}/{name}" alt="{escape(alt)}" width="{width}" '
            'style="max-width: 100%; height: auto">'
        )


class ExerciseHtml:
    """The pieces of one exercise, each set once however many questions show it."""

    def __init__(self, item: ExportItem, folder: str, with_formulas: bool) -> None:
        self._exercise, self._with_formulas = item.exercise, with_formulas
        self._view = exercise_view(item.exercise)
        self.language = load_language(item.exercise.language)
        self.words = partial(self.language.sentence, "export")
        typesetter, addresses = WebTypesetter(folder), {}
        for digest, address in item.images.items():
            suffix, content = re.split(r"(?:\+xml)?;base64,", address.removeprefix("data:image/"))
            typesetter.pictures[name := f"picture-{digest}.{suffix}"] = b64decode(content)
            addresses[digest] = f"{folder}/{name}"
        self._data_address = ""
        if data := self._view.data:
            typesetter.pictures[data.name], self._data_address = (
                data.content,
                f"{folder}/{data.name}",
            )
        # By file name, with any data file. A format takes those that its texts link to.
        self.pictures = typesetter.pictures
        self.html = Html(typesetter, addresses)
        self._solved: dict[int, Markup] = {}

    def question(self, template: str, **values: object) -> str:
        return self._whole(self._stem + _styled(self._filled(template, self._view, **values)))

    def fragment(self, markdown: str) -> str:
        return _styled(self.html.inline(markdown))

    def option(self, offer: Offer) -> str:
        return f"({offer.letter}) " * bool(offer.letter) + self.fragment(offer.text)

    def solution(self, parts: Iterable[int], afterword: str = "") -> str:
        """The working of these parts. `afterword` is Markdown."""
        parts = list(parts)
        for index in set(parts) - self._solved.keys():
            part = self._exercise.parts[index]
            answers = "; ".join(_answer(each) for each in part.blanks if each.kind != "prose")
            slips = key_slips(part, self._exercise)
            self._solved[index] = self._filled(
                "worked.html", self._exercise, part=part, answers=answers, slips=slips
            )
        html = Markup().join(self._solved[index] for index in parts) + self.html.blocks(afterword)
        has_last = len(self._exercise.parts) - 1 in parts
        return self._whole(_styled(html + self._ending if has_last else html))

    @cached_property
    def _stem(self) -> str:
        tables = {name: statistical_table(name) for name in self._view.tables}
        stem = self._filled(
            "stem.html",
            self._view,
            with_formulas=self._with_formulas,
            tables=tables,
            data_address=self._data_address,
        )
        return _styled(stem)

    @cached_property
    def _ending(self) -> Markup:
        return self._filled("ending.html", self._exercise)

    def _filled(self, template: str, exercise: Exercise | ExerciseView, **values: object) -> Markup:
        page = templates_in("export").get_template(template)
        values |= {"exercise": exercise, "html": self.html, "language": self.language}
        return Markup(page.render(values, words=self.words, for_menus=for_menus))

    def _whole(self, html: str) -> str:
        return f'<div lang="{self.language.code}">{html}</div>'


def _answer(blank: Blank) -> str:
    """Options with code or pictures are named by their letters."""
    is_long = blank.options and has_blocks(blank.shown)
    shown = ", ".join(blank.answer) if is_long else blank.shown
    return f"{blank.label}\N{NO-BREAK SPACE}{shown}".strip()


def _styled(markup: Markup) -> str:
    html = _TABLE.sub(_STYLED_TABLE, str(markup))
    for plain, styled in _STYLED.items():
        html = html.replace(plain, styled)
    return html
