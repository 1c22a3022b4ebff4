"""Neighbouring strips that will share a page, joined so that WeasyPrint has a few a page to place.

Where pages will end is foreseen by CSS's rules for as long as every height is known. WeasyPrint
still ends them, and the renderer joins nothing if it does so elsewhere.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from mlgen.render.fast_layout.look import Look
from mlgen.render.fast_layout.strips import Item, Replacement, Strip, collapsed, strongest


@dataclass(slots=True)
class _Step:
    """A strip or an element, and what lies before it. Its height may be unknown."""

    rule: str = "auto"
    margins: list[float] = field(default_factory=list)
    # Those of its margins that stay at the top of a page, after a break that is asked for.
    own_margins: int = 0
    height: float | None = None
    strip: Strip | None = None


class PageRuns:
    """`heights` has those of the pictures, by their elements."""

    def __init__(
        self,
        replacements: dict[Element, Replacement],
        looks: Mapping[Element, Look],
        heights: Mapping[Element, float],
    ) -> None:
        self._replacements, self._looks, self._heights = replacements, looks, heights
        self._next = _Step()

    def join(self, root: Element, first_height: float, later_height: float) -> None:
        """Each strip learns its `page`, if that is sure."""
        opening = _foresee_pages([*self._steps(root, is_whole=False)], first_height, later_height)
        whole: dict[Item, Strip] = {}
        # Children come before their parents.
        for element, inside in [*self._replacements.items()]:
            inside.items[:] = _runs([whole.get(each, each) for each in inside.items])
            match inside.items:
                # There WeasyPrint drops the margin of a box, and would keep that of a strip.
                case [Strip(page=int()) as only] if inside.enclose and only not in opening:
                    whole[element] = inside.enclose(only)
                    del self._replacements[element]

    def _steps(self, item: Strip | Element, is_whole: bool) -> Iterator[_Step]:
        if isinstance(item, Strip):
            yield self._step(item.break_before, item.margin_top, item.height, item)
            self._close(item.break_after, item.margin_bottom, is_whole)
            return
        inside = self._replacements.get(item)
        look = (inside and inside.look) or self._looks.get(item) or _UNKNOWN
        is_flowing = look.display == "block" and look.height is None and look.columns[0] == 1
        if inside and not inside.is_paragraph:
            is_flowing &= not (look.before or look.after or inside.has_text)
        if inside and is_flowing and not (look.inset.top or look.inset.bottom):
            self._open(look.break_before, look.margin.top)
            for number, each in enumerate(inside.items, 1):
                is_last = number == len(inside.items)
                yield from self._steps(each, (is_whole or look.stays_whole) and not is_last)
        else:
            height = self._heights.get(item)
            match inside.items if inside and is_flowing else ():
                case [Strip(margin_top=0, margin_bottom=0) as only]:
                    height = look.inset.top + only.height + look.inset.bottom
            yield self._step(look.break_before, look.margin.top, height)
        self._close(look.break_after, look.margin.bottom, is_whole)

    def _open(self, rule: str, margin: float) -> None:
        self._next.rule = strongest(self._next.rule, rule)
        self._next.margins.append(margin)
        self._next.own_margins += 1

    def _step(
        self, rule: str, margin: float, height: float | None, strip: Strip | None = None
    ) -> _Step:
        self._open(rule, margin)
        step, self._next = self._next, _Step()
        step.height, step.strip = height, strip
        return step

    def _close(self, rule: str, margin: float, is_whole: bool) -> None:
        self._next.rule = strongest(self._next.rule, strongest(rule, "avoid") if is_whole else rule)
        self._next.margins.append(margin)


_UNKNOWN = Look("other")


def _runs(items: list[Item]) -> list[Item]:
    kept = items[:1]
    for item in items[1:]:
        match kept[-1], item:
            case Strip(page=int()) as last, Strip(bookmark=None) as new if new.page == last.page:
                last.extend(new)
            case _:
                kept.append(item)
    return kept


def _foresee_pages(steps: list[_Step], first_height: float, later_height: float) -> set[Strip]:
    """A page is known by its first step. Returns the strips that follow a page that is full."""
    pages: list[int | None] = []
    first, y, is_lost = 0, 0.0, False
    while (index := len(pages)) < len(steps):
        step = steps[index]
        if not index or step.rule not in ("auto", "avoid"):
            first, y, is_lost = index, _gap(step.margins[-step.own_margins :]), False
        elif index == first:
            # WeasyPrint drops every margin here but an image's, unless another strip takes it over.
            is_taken = step.strip and steps[index - 1].strip and len(step.margins) == 2
            y = 0 if is_taken else step.margins[-1]
        else:
            y += _gap(step.margins)
        y += step.height or 0
        if is_lost or (step.height is not None and y <= (later_height if first else first_height)):
            pages.append(None if is_lost else first)
            continue
        start = next((at for at in range(index, first, -1) if steps[at].rule != "avoid"), first)
        is_lost = step.height is None or start == first
        pages[start:] = [None] * (index + 1 - start) * is_lost
        first = start
    opening = set()
    for index, (step, page) in enumerate(zip(steps, pages, strict=True)):
        if step.strip:
            step.strip.page = page
            opening |= {step.strip} if page == index and step.rule == "auto" else set()
    return opening


def _gap(margins: list[float]) -> float:
    return collapsed(max(margins), min(margins))
