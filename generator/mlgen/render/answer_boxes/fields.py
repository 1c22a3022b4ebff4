"""A finished paper with a form field over each box.

Options are a list that can also be typed in, and not radio buttons. So each column is one field
that takes text, which every viewer and library can set and keep.
"""

from collections import Counter
from io import BytesIO
from itertools import combinations

import pikepdf
from pikepdf import Array, Dictionary, Name

from mlgen.languages import load_language
from mlgen.model.paper import PageSettings
from mlgen.model.paper_stamp import stamp
from mlgen.model.view import BlankView, PaperView
from mlgen.render.answer_boxes.places import BoxPlace, box_places
from mlgen.render.formulas import plain_text
from mlgen.support.errors import MlgenError

_PRINTS = 4
_MULTILINE, _COMBO, _EDITABLE, _NO_SPELLING = 1 << 12, 1 << 17, 1 << 18, 1 << 22
# With more options than this, a list of every set of them would be too long.
_MOST_COMBINED = 4


def with_fields(printed: bytes, paper: PaperView, design: PageSettings) -> bytes:
    blanks = {b.column: b for each in paper.exercises for part in each.parts for b in part.blanks}
    say, size = load_language(paper.language).say, 16 if design.large_print else 11
    with pikepdf.open(BytesIO(printed)) as pdf:
        places = list(box_places(pdf))
        _refuse_lacking(blanks, Counter(place.column for place in places))
        fields = []
        for place in places:
            column, blank = place.column, blanks.get(place.column)
            label = f"{say('answer')} {column}" if blank else say(column)
            field = _field(place, blank, size)
            field.TU, field.NM = f"{label} ({stamp(paper.code)})", f"{column} {stamp(paper.code)}"
            # Each has its own, since some programs draw the answer into the one that they find.
            corners = [0, 0, place.rectangle.width, place.rectangle.height]
            field.AP = Dictionary(N=pdf.make_stream(b"", Subtype=Name.Form, BBox=corners))
            fields.append(_attached(pdf, pdf.make_indirect(field), place))
        font = Dictionary(
            Type=Name.Font,
            Subtype=Name.Type1,
            BaseFont=Name.Helvetica,
            Encoding=Name.WinAnsiEncoding,
        )
        fonts = Dictionary(Font=Dictionary(Helv=pdf.make_indirect(font)))
        pdf.Root.AcroForm = pdf.make_indirect(Dictionary(Fields=fields, DR=fonts, DA=_style(size)))
        pdf.docinfo[Name.Keywords] = stamp(paper.code)
        pdf.save(out := BytesIO(), deterministic_id=True, fix_metadata_version=False)
    return out.getvalue()


def _refuse_lacking(blanks: dict[str, BlankView], boxes: Counter[str]) -> None:
    if wrong := [column for column in (*blanks, *boxes) if boxes[column] != 1]:
        raise MlgenError(
            f"A fillable paper needs one box for each answer, and your templates give "
            f"{boxes[wrong[0]]} for {wrong[0]}. Build on today's question.html, choice.html and "
            "quick_paper.html, or add --no-fillable."
        )


def _field(place: BoxPlace, blank: BlankView | None, size: int) -> Dictionary:
    box = place.rectangle
    # Viewers tint a field, so it keeps clear of the name in the top edge.
    inside = [box.llx + 1, box.lly + 1, box.urx - 1, box.ury - (size * 0.35 if blank else 1)]
    field = Dictionary(Type=Name.Annot, Subtype=Name.Widget, F=_PRINTS, FT=Name.Tx, Ff=_NO_SPELLING)
    # The whole name is on the widget, where it survives a program that drops parents.
    field.T, field.Rect, field.DA = place.column, [round(x, 2) for x in inside], _style(size)
    if blank and (options := listed_options(blank)):
        field.FT, field.Opt, field.Ff = Name.Ch, options, _COMBO | _EDITABLE | _NO_SPELLING
        field.DA = _style(max(min(size, int(2 * box.width / max(map(len, options)))), 6))
    elif blank and blank.kind == "prose":
        field.Ff = _MULTILINE
    elif blank and len(blank.shape) > 1:
        field.Ff = _MULTILINE | _NO_SPELLING
    return field


def listed_options(blank: BlankView) -> list[str]:
    """As a student would type each."""
    values = [str(option.value) for option in blank.options]
    if blank.kind == "letters":
        counts = range(1, len(values) + 1) if len(values) <= _MOST_COMBINED else ()
        return [", ".join(each) for count in counts for each in combinations(values, count)]
    if blank.has_letters:
        return [f"({value})" for value in values]
    return [plain_text(option.text) for option in blank.options]


def _style(size: int) -> str:
    return f"/Helv {size} Tf 0 0 0.5 rg"


def _attached(pdf: pikepdf.Pdf, field: pikepdf.Object, place: BoxPlace) -> pikepdf.Object:
    """Put the field on its page, and among the tags just after its box."""
    page, tree = pdf.pages[place.page].obj, pdf.Root.StructTreeRoot
    page.Annots = Array([*(page.Annots.as_list() if Name.Annots in page else ()), field])
    owners = pikepdf.NumberTree(tree.ParentTree)
    box = owners[int(page.StructParents)][place.tag_mark]
    reference = Dictionary(Type=Name.OBJR, Pg=page, Obj=field)
    tag = pdf.make_indirect(Dictionary(S=Name.Form, P=box.P, Pg=page, K=[reference]))
    siblings = [*box.P.K.as_list()]
    after = [getattr(each, "objgen", None) for each in siblings].index(box.objgen) + 1
    box.P.K = Array([*siblings[:after], tag, *siblings[after:]])
    key = int(tree.ParentTreeNextKey)
    owners[key], tree.ParentTreeNextKey = tag, key + 1
    field.P, field.StructParent = page, key
    return field
