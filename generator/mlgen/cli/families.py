"""Commands about the families themselves: list, show, solve and catalogue."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from mlgen.cli import completion, options

if TYPE_CHECKING:
    from mlgen.model.exercise import Exercise
    from mlgen.support.outputs import Output


def _preview_output(context: click.Context, _option: object, path: Path | None) -> Output | None:
    from mlgen.support.outputs import PREVIEW, Output

    # Completing a command line also runs this, and must not fail.
    return Output(path, PREVIEW) if path and not context.resilient_parsing else None


_pdf = click.option(
    "--pdf",
    type=options.NEW_FILE,
    callback=_preview_output,
    help="Also write the paper and key as one PDF.",
)


@click.command("list")
@options.topics
@options.families
@options.difficulty
@click.option("--concepts", is_flag=True, help="List the pools of concept questions instead.")
@options.bank
@options.lang
@options.as_json
def list_(
    topics: tuple[str, ...],
    families: tuple[str, ...],
    difficulty: tuple[str, ...],
    concepts: bool,
    bank: tuple[Path, ...],
    lang: str | None,
    as_json: bool,
) -> None:
    """List the exercise families."""
    import msgspec

    from mlgen.api.families import list_families, list_pools

    if concepts:
        found = msgspec.to_builtins(list_pools(topics, bank))
    else:
        found = msgspec.to_builtins(
            list_families(topics, families, difficulty, lang=lang, bank=bank)
        )
    if as_json:
        options.echo_json(found)
    elif found:
        # The title goes last, since it is long.
        fields = [*(name for name in found[0] if name != "title"), "title"]
        headings = ["Pool" if concepts else "Family", *map(str.title, fields[1:])]
        rows = [headings, *([_cell(each[name]) for name in fields] for each in found)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def _cell(value: object) -> str:
    return ",".join(value) if isinstance(value, list | tuple) else str(value)


@click.command()
@click.argument("family", shell_complete=completion.families)
@click.option("--seed", help="Any text; the same seed gives the same exercise. [default: random]")
@options.bank
@options.lang
@options.as_json
@_pdf
def show(
    family: str,
    seed: str | None,
    bank: tuple[Path, ...],
    lang: str | None,
    as_json: bool,
    pdf: Output | None,
) -> None:
    """Print one exercise of FAMILY, worked."""
    import secrets

    from mlgen.api.families import draw_exercise

    chosen = _example_seed(family, secrets.token_hex(3), bank) if seed is None else seed
    _present(draw_exercise(family, chosen, lang=lang, bank=bank), bank, lang, as_json, pdf)
    if seed is None:
        click.echo(f"\nTo see this variant again, add --seed {chosen}", err=True)


@click.command()
@click.argument("family", shell_complete=completion.families)
@click.option(
    "--given",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    required=True,
    help="A JSON object of your own numbers; - for standard input.",
)
@options.bank
@options.lang
@options.as_json
@_pdf
def solve(
    family: str,
    given: str,
    bank: tuple[Path, ...],
    lang: str | None,
    as_json: bool,
    pdf: Output | None,
) -> None:
    """Work FAMILY with your own numbers.

    To see a family's fields, look at "given" in `mlgen show FAMILY --json`.
    """
    from mlgen.api.families import solve_exercise
    from mlgen.families.given_file import read_given_file

    with click.open_file(given, "rb") as file:
        data = read_given_file(file, given)
    _present(solve_exercise(family, data, lang=lang, bank=bank), bank, lang, as_json, pdf)


@click.command()
@options.topics
@options.families
@click.option("--seed", default="catalogue", help="Another seed shows other variants.")
@click.option("--out", type=options.NEW_FILE, default="output/catalogue.pdf", show_default=True)
@options.bank
@options.lang
def catalogue(
    topics: tuple[str, ...],
    families: tuple[str, ...],
    seed: str,
    out: Path,
    bank: tuple[Path, ...],
    lang: str | None,
) -> None:
    """Make a PDF with one worked variant of each family."""
    from mlgen.api.families import draw_exercise, list_families
    from mlgen.languages import fallback_notices, load_language
    from mlgen.model.paper import PageSettings
    from mlgen.render.documents import document_pdf
    from mlgen.support.outputs import CATALOGUE, Output

    output = Output(out, CATALOGUE)
    entries = [
        (each, draw_exercise(each.id, _example_seed(each.id, seed, bank), lang=lang, bank=bank))
        for each in list_families(topics, families, bank=bank)
    ]
    title, language = "Catalogue of exercise families", load_language(lang).code
    design = PageSettings(course="mlgen", title=title, language=language)
    output.write(document_pdf("catalogue.html", design, entries=entries))
    click.echo(f"Wrote {out}. Families: {len(entries)}.")
    options.echo_notices(fallback_notices((exercise for _, exercise in entries), lang))


def _example_seed(family: str, seed: str, bank: tuple[Path, ...]) -> str:
    from mlgen.families.bank import open_bank
    from mlgen.families.family import load_family
    from mlgen.families.single_exercise import example_seed

    return example_seed(load_family(open_bank(bank).find(family)), seed)


def _present(
    exercise: Exercise, bank: tuple[Path, ...], lang: str | None, as_json: bool, pdf: Output | None
) -> None:
    from mlgen.families.bank import open_bank
    from mlgen.families.error_locations import placing_formulas
    from mlgen.languages import fallback_notices

    with placing_formulas(open_bank(bank).find(exercise.family).sources(exercise.language)):
        if bank:  # an author should not first learn of bad TeX when the class is printed
            from mlgen.checks.typography import typeset_all

            typeset_all(exercise)
        if pdf:
            from mlgen.render.documents import preview_pdf

            pdf.write(preview_pdf(exercise))
        if as_json:
            options.echo_json(exercise)
        else:
            from mlgen.render.terminal import exercise_text

            click.echo(exercise_text(exercise))
    options.echo_notices(fallback_notices([exercise], lang))
