from itertools import pairwise, product
from typing import Literal

from mlgen.author import (
    Diagram,
    Draw,
    Fraction,
    Givens,
    Label,
    Num,
    Work,
    has_one_largest,
    maximum,
    slots,
    written,
)

Action = Literal["up", "down", "left", "right"]
MOVES: dict[Action, tuple[int, int]] = {
    "up": (-1, 0),
    "down": (1, 0),
    "left": (0, -1),
    "right": (0, 1),
}
ARROWS = dict(zip(MOVES, (r"\uparrow", r"\downarrow", r"\leftarrow", r"\rightarrow"), strict=True))
ROWS = [list("ABC"), list("DEF")]


class Given(Givens, frozen=True):
    """`table` holds each cell's values for up, down, left and right. Other cells are terminal."""

    rows: list[list[Label]]
    table: dict[Label, list[Fraction]]
    path: list[Label]
    actions: list[Action]
    rewards: list[Fraction]
    learning_rate: Fraction
    discount: Fraction
    exploration: Fraction

    def validate(self) -> None:
        self.need_length("rows", 1, 6)
        names = [name for row in self.rows for name in row]
        is_grid = len({len(row) for row in self.rows}) == 1 and len(self.rows[0]) <= 6
        self.need("rows", is_grid, "be of one length, at most 6")
        is_named = len(set(names)) == len(names) and all(len(name) <= 3 for name in names)
        self.need("rows", is_named, "give each cell its own name of 1 to 3 characters")
        self.need("table", set(self.table) <= set(names), "name only cells in 'rows'")
        self.need("table", all(len(row) == 4 for row in self.table.values()), "have rows of 4")
        self.need_length("actions", 1, 30)
        self.need_same_length("actions", "rewards")
        self.need_length("path", len(self.actions) + 1, len(self.actions) + 1)
        is_walk = set(self.path[:-1]) <= set(self.table) and self.path[-1] in names
        self.need("path", is_walk, "run through cells of 'table', though the last may be terminal")
        self.need_probability("learning_rate", "discount", "exploration", strictly=False)


def draw(random: Draw) -> Given:
    names = {(i, j): ROWS[i][j] for i, j in product(range(2), range(3))}
    exits = random.sample([at for at in names if at[1] != 1], 2)
    # Walk back from an exit. Every student meets the first cell again, after its update.
    end = exits[0]
    start = _beside(random, end, [at for at in names if at not in exits])
    detour = _beside(random, start, [at for at in names if at not in exits])
    walk = [start, detour, start, end]
    headings = {move: action for action, move in MOVES.items()}
    actions = [headings[k - i, m - j] for (i, j), (k, m) in pairwise(walk)]
    table = {name: random.sample(range(-2, 9), 4) for at, name in names.items() if at not in exits}
    # The first action is greedy and the second explores, which sets SARSA apart.
    own, taken = table[names[start]], list(MOVES).index(actions[0])
    own[own.index(max(own))], own[taken] = own[taken], max(own)
    there = table[names[detour]]
    random.require(there[list(MOVES).index(actions[1])] < max(there), "the second move is greedy")
    cost, prize = random.among(-1, -2), random.among(-10, 10, 12, 15, 20)
    return Given(
        rows=ROWS,
        table={name: list(map(Fraction, row)) for name, row in table.items()},
        path=[names[at] for at in walk],
        actions=actions,
        rewards=[cost, cost, prize],
        learning_rate=random.among("0.2", "0.4", "0.6"),
        discount=random.among("0.5", "0.8", "0.9"),
        exploration=random.among("0.1", "0.12", "0.2", "0.3", "0.4"),
    )


def _beside(random: Draw, cell: tuple[int, int], free: list[tuple[int, int]]) -> tuple[int, int]:
    return random.sample([(i, j) for i, j in free if abs(i - cell[0]) + abs(j - cell[1]) == 1], 1)[
        0
    ]


def solve(g: Given, work: Work) -> None:
    work.figure("world", lambda: _world(g), on_paper=True)
    alpha, gamma = work.let(r"\alpha", g.learning_rate), work.let(r"\gamma", g.discount)
    rewards = work.let_each("r_#", g.rewards)
    initial = {
        cell: {
            action: work.let(rf"Q(\mathrm{{{cell}}}, {{{arrow}}})", value)
            for (action, arrow), value in zip(ARROWS.items(), row, strict=True)
        }
        for cell, row in g.table.items()
    }
    table = {cell: dict(row) for cell, row in initial.items()}

    def nudged(old: Num, target: Num) -> Num:
        return old + alpha * work.unless_slip(target - old, old_value_kept=target)

    def update(t: int) -> tuple[Num, Num]:
        """A move's target, and the new value that it puts in the table."""
        cell, following, action, target = g.path[t], g.path[t + 1], g.actions[t], rewards[t]
        if following in table:
            row = work.unless_slip(table, stale_table=initial)[following]
            best = written(rf"\max_a Q(\mathrm{{{following}}}, a)", maximum(*row.values()))
            taken = g.actions[t + 1 :]
            future = row[taken[0]] if taken and work.slip("next-action-used") else best
            target += work.unless_slip(gamma * future, no_discount=future)
        target = work.step("targets", "y_#", target)
        work.require(target.value != table[cell][action].value, "an update changes nothing")
        table[cell][action] = work.step("updates", "q_#", nudged(table[cell][action], target))
        return target, table[cell][action]

    work.ask("first", *update(0), points=2)
    if later := [value for _, value in map(update, range(1, len(g.actions)))]:
        work.ask("rest", later, points=3)
    else:
        work.leave_out("rest", "one_move")

    last = table[g.path[0]]
    greedy = max(last, key=last.__getitem__)
    work.require(has_one_largest(last.values()), "two actions tie")
    work.derive("final_row", f"Q = ({slots(last)})", *last.values())
    choice = work.decide("greedy", greedy, MOVES)
    epsilon = work.let(r"\varepsilon", g.exploration)
    share = work.unless_slip(1 - epsilon + epsilon / 4, random_never_greedy=1 - epsilon)
    work.ask("policy", choice, work.step("greedy_chance", "P", share), points=2)

    if not later:
        work.leave_out("sarsa", "one_move")
        return
    taken = initial[g.path[1]][g.actions[1]]
    followed = rewards[0] + work.unless_slip(gamma * taken, no_discount=taken)
    on_policy = work.step("sarsa_target", "y_S", followed)
    sarsa = work.step("sarsa_update", "q_S", nudged(initial[g.path[0]][g.actions[0]], on_policy))
    work.ask("sarsa", sarsa, points=2)


def _world(g: Given) -> Diagram:
    places = {name: (i, j) for i, row in enumerate(g.rows) for j, name in enumerate(row)}
    exits = [at for name, at in places.items() if name not in g.table]
    world = Diagram().grid(g.rows, shaded=exits, at=(0, 0), width=2)
    for (i, j), (k, m) in pairwise(places[name] for name in g.path):
        down, right = k - i, m - j
        if abs(down) + abs(right) == 1:
            # Each arrow keeps to one side, clear of the names and of a move back.
            x, y = j + m + 0.3 * down, 0.2 * right - (i + k) / 2
            world.edge((x - 0.45 * right, y + 0.35 * down), (x + 0.45 * right, y - 0.35 * down))
    return world
