"""Choosing where pages begin. Each page and each break has a cost, and the least sum wins."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from mlgen.model.page_plan import PagePlan, PageStart, Position
from mlgen.model.paper import PageSettings
from mlgen.render.pages.measures import Measure, Measures
from mlgen.render.pages.pieces import ANSWER_ROLES, STEM_ROLES
from mlgen.render.pages.repeats import REPEATS, TITLE, Statements
from mlgen.render.pages.spacing import shared_space

# Of the usual working space: the least that keeps an exercise whole, and that --pages accepts.
_LEAST_SHARE, _LEAST_SHARE_ASKED = 0.4, 0.1
# Below these, the instructor is told: with --pages, and without.
_LITTLE_SHARE_ASKED, _LITTLE_SHARE = 0.5, 0.2

# Costs, in pages.
_SPLIT, _NEEDLESS_SPLIT, _DATA_OVERLEAF, _EMPTY_FIRST_PAGE = 0.5, 30, 2, 100
_AFTER_STEM, _IN_STEM, _IN_OPTIONS, _IN_PART, _AFTER_TITLE = 5, 8, 10, 40, 1000
_CRAMPED, _SPLIT_TO_SHARE = 200, 1


class _Page(NamedTuple):
    """The pieces from `start` up to `end`. They take several pages if one is taller than a page."""

    start: int
    end: int
    length: int
    cost: float
    repeats: tuple[str, ...]
    # Of the working space that its parts ask for.
    share: float


class _Route(NamedTuple):
    cost: float
    length: int
    pages: tuple[_Page, ...]


class PagePlanner:
    def __init__(self, measures: Measures, design: PageSettings) -> None:
        self._design, self._measures = design, measures
        line = 8.5 if design.large_print else 5
        self._is_fixed = design.layout == "fixed"
        # Papers that were not measured may have a few more lines. Fixed boxes cannot give way to
        # them, so there the spare lines go where the text is.
        self._spare = 1 if self._is_fixed else 1.5 * line
        spare = {"title": 2 * line, "option": line} if self._is_fixed else {}
        self._pieces = [p._replace(height=p.height + spare.get(p.role, 0)) for p in measures.pieces]
        self._exercises = {n: [*own] for n, own in groupby(self._pieces, lambda p: p.at[0])}
        self._statements = Statements(self._pieces)
        self._whole = {n for n, own in self._exercises.items() if self._fits_a_page(own)}
        self._options = [self._pages_from(start) for start in range(len(self._pieces))]
        self._best = min(self._routes(None).values())

    def plan(self) -> PagePlan:
        """Of the pages asked for, if it can. It takes fewer if it has no space to add."""
        routes = self._routes(self._design.pages) if self._design.pages else {}
        if not routes:
            return self._plan(self._best)
        has_space = any(each.space and not each.is_stated for each in self._pieces)
        return self._plan(routes[max(routes)] if has_space else min(routes.values()))

    def plan_of(self, count: int) -> PagePlan | None:
        route = self._routes(count).get(count)
        return self._plan(route) if route else None

    def shortest(self) -> PagePlan:
        routes = self._routes(self._best.length)
        return self._plan(routes[min(routes)])

    def _plan(self, route: _Route) -> PagePlan:
        starts = [
            PageStart(self._pieces[each.start].at, each.repeats, self._referred(each, route))
            for each in route.pages[1:]
        ]
        places = [place for each in route.pages if self._is_fixed for place in self._places(each)]
        little = _LITTLE_SHARE_ASKED if self._design.pages else _LITTLE_SHARE
        tight = (self._pieces[each.start : each.end] for each in route.pages if each.share < little)
        cramped = {each.at[0] for page in tight for each in page if each.space}
        return PagePlan(route.length, starts, places, cramped=sorted(cramped))

    def _referred(self, page: _Page, route: _Route) -> tuple[int, ...]:
        """The numbers of the pages that have what `page` leaves out."""
        omitted = self._statements.omitted(page.start, page.repeats)
        numbers = {sum(each.start <= index for each in route.pages) for index in omitted}
        is_sure = all(each.length == 1 for each in route.pages[: max(numbers, default=0)])
        return tuple(sorted(numbers)) if is_sure else ()

    @property
    def has_overlong_piece(self) -> bool:
        """Then the count of pages is an estimate."""
        return any(map(self._is_overlong, self._pieces))

    def _routes(self, most: int | None) -> dict[int, _Route]:
        """The cheapest ways to the end: for each count up to `most`, or for odd and even counts."""
        reached: list[dict[int, _Route]] = [{0: _Route(0, 0, ())}, *({} for _ in self._pieces)]
        for start, options in enumerate(self._options):
            allowed = [page for page in options if most is None or self._is_decent(page)]
            for route in reached[start].values():
                for page in allowed:
                    count = route.length + page.length
                    if most is not None and count > most:
                        continue
                    # Two-sided, an odd page faces the one before it.
                    is_overleaf = page.repeats and "text" not in page.repeats and route.length % 2
                    cost = route.cost + page.cost + _DATA_OVERLEAF * bool(is_overleaf)
                    kind = count % 2 if most is None else count
                    if kind not in reached[page.end] or cost < reached[page.end][kind].cost:
                        reached[page.end][kind] = _Route(cost, count, (*route.pages, page))
        return reached[-1]

    def _is_decent(self, page: _Page) -> bool:
        """Whether it may be used to reach a count of pages."""
        if page in self._best.pages:
            return True
        is_usual_start = any(page.start == each.start for each in self._best.pages)
        is_clean = is_usual_start or self._awkwardness(page.start) < _AFTER_STEM
        return is_clean and page.share >= _LEAST_SHARE_ASKED

    def _pages_from(self, start: int) -> list[_Page]:
        """A page leaves out some of the statement only if it would be cramped with more of it."""
        exercise, part, *_ = at = self._pieces[start].at
        if not (start and exercise and at[1:] > (0, 0, 0)):
            return list(self._pages(start, (), 0))
        needless = _SPLIT_TO_SHARE if self._design.pages else _NEEDLESS_SPLIT
        split = needless if exercise in self._whole else _SPLIT
        # A statement in large print would leave room for one part a page.
        weight = 0.25 if self._design.large_print else 1
        pages: list[_Page] = []
        for repeats, cost in REPEATS.items() if part else [(TITLE, 0)]:
            roomy = {each.end for each in pages if each.share >= _LEAST_SHARE}
            for page in self._pages(start, repeats, split):
                own = (p for p in self._pieces[start : page.end] if p.at[0] == exercise)
                asks = any(each.role in ("prompt", "option") for each in own)
                if not asks and repeats == TITLE:  # more room to write needs no statement
                    pages.append(page)
                elif asks and page.end not in roomy:
                    pages.append(page._replace(cost=page.cost + cost * weight))
        return pages

    def _pages(self, start: int, repeats: tuple[str, ...], split: float) -> Iterator[_Page]:
        room, opening = self._room(start), self._awkwardness(start) + split
        text, stated, flexible, count = (
            self._statements.repeated_height(start, repeats),
            0.0,
            0.0,
            1,
        )
        for end, piece in enumerate(self._pieces[start:], start + 1):
            if piece.starts_page and end > start + 1:
                return
            text += piece.height
            if self._is_overlong(piece):
                # Its own breaks waste a little of each page, and leave no space above it.
                if stated or flexible:
                    return
                text += 0.08 * room * (text // room + 1)
                count = math.ceil(text / room)
            stated += piece.space * piece.is_stated
            flexible += piece.space * (not piece.is_stated)
            free = count * room - text + piece.height - piece.depth
            if free < 0 and (end > start + 1 or len(repeats) > 1):
                return
            share = (free - stated) / flexible if flexible else math.inf
            share = max(min(share, free / stated - 1) if stated > free else share, 0)
            cost = opening + count + self._misfit(free - stated, flexible, share, start, end)
            yield _Page(start, end, count, cost, repeats, share)

    def _misfit(self, free: float, flexible: float, share: float, start: int, end: int) -> float:
        """What it costs that a page is cramped or empty."""
        page = self._measures.page
        cost = _CRAMPED * max(_LEAST_SHARE - share, 0) * (not self._design.pages or free < 0)
        cost += _CRAMPED * max(-free, 0) / page
        if flexible and (share < 1 or self._design.pages):
            cost += 5 * flexible / page * (share - 1 - math.log(max(share, 0.01)))
        empty = max(free - flexible, 0) / page
        if end == len(self._pieces) or self._pieces[end].starts_page:
            return cost + empty**2 / 2
        is_bare = start == 0 and self._pieces[end].at <= (1, 0, 0, 0) and empty > 0.4
        return cost + empty**2 + _EMPTY_FIRST_PAGE * is_bare

    def _awkwardness(self, start: int) -> float:
        """What a break before this piece costs, besides splitting its exercise."""
        piece, before = self._pieces[start], self._pieces[start - 1]
        if not start or piece.starts_page:
            return 0
        if before.role in ("title", "section"):
            return _AFTER_TITLE
        if piece.role == "prompt":
            return _AFTER_STEM * (before.role in STEM_ROLES)
        if piece.role in ("title", "section") or piece.role == before.role == "room":
            return 0
        if piece.role in (*STEM_ROLES, "other"):
            return _IN_STEM
        return _IN_OPTIONS if piece.role != "more" and piece.at[2] > 1 else _IN_PART

    def _room(self, start: int) -> float:
        return (self._measures.page if start else self._measures.first_page) - self._spare

    def _is_overlong(self, piece: Measure) -> bool:
        """Such as a long listing, which breaks wherever a page is full."""
        title = self._statements.height(piece.at[0], TITLE) * (piece.role != "other")
        return piece.depth + title > self._room(1)

    def _fits_a_page(self, pieces: Sequence[Measure]) -> bool:
        need = sum(p.height + p.space * (1 if p.is_stated else _LEAST_SHARE) for p in pieces)
        return need <= self._room(1)

    def _places(self, page: _Page) -> Iterator[tuple[Position, float]]:
        """Boxes stand on the foot of their line, and an option's box is on its first line."""
        pieces = self._pieces[page.start : page.end]
        if page.length > 1:
            return
        y = self._statements.repeated_height(page.start, page.repeats)
        free = self._room(page.start) - y - sum(p.height for p in pieces[:-1]) - pieces[-1].depth
        asked = [(piece.space, piece.is_stated) for piece in pieces]
        for piece, space in zip(pieces, shared_space(asked, free, self._design), strict=True):
            y += space + 0.02  # which rounding cannot use up
            if piece.role in ANSWER_ROLES:
                yield piece.at, round(y + piece.depth * (piece.role == "boxes"), 2)
            y += piece.height
