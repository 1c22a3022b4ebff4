"""An exercise as HTML for a learning system: TeX for its MathJax, and figures as files.

Neither system takes a stylesheet, so the little styling there is goes in attributes.
"""

from functools import cached_property, partial
from hashlib import blake2b

from markupsafe import Markup, escape

from mlgen.export.bitmaps import png_of
from mlgen.languages import load_language
from mlgen.model.exercise import Exercise
from mlgen.model.view import ExerciseView
from mlgen.questions.views import exercise_view
from mlgen.render.figures.drawing import Drawing
from mlgen.render.markup import Html
from mlgen.render.statistical_tables import statistical_table
from mlgen.support.templates import templates_in

# A drawing's text is set smaller than a web page's.
_FIGURE_ENLARGEMENT = 1.3
_STYLED = {
    "<table>": '<div style="overflow-x: auto">'
    '<table class="table table-sm table-bordered" border="1" cellpadding="5" '
    'style="border-collapse: collapse; width: auto; margin: 0.8em 0; text-align: center">',
    "</table>": "</table></div>",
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

    def boxes(self, rows: int, columns: int, ems: float) -> str:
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

    def __init__(self, exercise: Exercise, folder: str, with_formulas: bool) -> None:
        self._exercise, self._with_formulas = exercise, with_formulas
        self._view = exercise_view(exercise)
        self.language = load_language(exercise.language)
        self.words = partial(self.language.sentence, "export")
        typesetter = WebTypesetter(folder)
        self.html, self.pictures = Html(typesetter), typesetter.pictures
        self._solved: list[Markup] = []

    def question(self, template: str, **values: object) -> str:
        return self._whole(self._stem + str(self._filled(template, self._view, **values)))

    def solution(self, parts: int, afterword: str = "") -> str:
        """The working of the first so many parts. `afterword` is Markdown."""
        for part in self._exercise.parts[len(self._solved) : parts]:
            pairs = (f"{each.label}\N{NO-BREAK SPACE}{each.shown}" for each in part.blanks)
            answers = "; ".join(map(str.strip, pairs))
            worked = self._filled("worked.html", self._exercise, part=part, answers=answers)
            self._solved.append(worked)
        html = Markup().join(self._solved[:parts]) + self.html.blocks(afterword)
        is_all = parts == len(self._exercise.parts)
        return self._whole(_styled(html + self._ending if is_all else html))

    @cached_property
    def _stem(self) -> str:
        tables = {name: statistical_table(name) for name in self._view.tables}
        stem = self._filled(
            "stem.html", self._view, with_formulas=self._with_formulas, tables=tables
        )
        return _styled(stem)

    @cached_property
    def _ending(self) -> Markup:
        return self._filled("ending.html", self._exercise)

    def _filled(self, template: str, exercise: Exercise | ExerciseView, **values: object) -> Markup:
        page = templates_in("export").get_template(template)
        values |= {"exercise": exercise, "html": self.html, "language": self.language}
        return Markup(page.render(values, words=self.words))

    def _whole(self, html: str) -> str:
        return f'<div lang="{self.language.code}">{html}</div>'


def _styled(markup: Markup) -> str:
    html = str(markup)
    for plain, styled in _STYLED.items():
        html = html.replace(plain, styled)
    return html
