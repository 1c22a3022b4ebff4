"""The practice command."""

from pathlib import Path

import click

from mlgen.cli import options


@click.command()
@options.topics
@options.families
@options.difficulty
@options.variant_count
@click.option("--seed", help="Any text; the same seed gives the same page. [default: random]")
@options.avoid
@click.option("--title", help="The page's heading. [default: Practice]")
@click.option("--out", type=options.NEW_FILE, default="output/practice.html", show_default=True)
@options.bank
@options.lang
@options.jobs
def practice(
    topics: tuple[str, ...],
    families: tuple[str, ...],
    difficulty: tuple[str, ...],
    variants: int,
    seed: str | None,
    avoid: tuple[Path, ...],
    title: str | None,
    out: Path,
    bank: tuple[Path, ...],
    lang: str | None,
    jobs: int | None,
) -> None:
    """Make one web page on which students check answers and step through solutions.

    It works offline and on a phone. It holds every answer, so it is for practice, not for marks.
    """
    import secrets

    from mlgen.families.bank import open_bank
    from mlgen.generation.variant_sets import chosen_families
    from mlgen.practice.page import practice_page
    from mlgen.support.errors import MlgenError
    from mlgen.support.outputs import PRACTICE_PAGE, Output

    if out.suffix.lower() not in (".html", ".htm"):
        raise MlgenError(f"{out} would not open as a web page. Give --out a name ending in .html.")
    output = Output(out, PRACTICE_PAGE)
    listings = chosen_families(open_bank(bank), topics, families, difficulty)
    chosen = secrets.token_hex(8) if seed is None else seed
    page = practice_page(
        listings,
        variants,
        chosen,
        language=lang,
        title=title,
        avoid=avoid,
        jobs=options.cores(jobs),
        progress=options.progress,
    )
    content = page.html.encode()
    output.write(content)
    options.echo_notices(page.notices)
    size = f"{len(content) / 1e6:.1f} MB"
    click.echo(f"Wrote {out} ({size}). Families: {page.families}. Variants of each: {variants}.")
    if seed is None:
        click.echo(f"To make the same page again, and keep students' progress, add --seed {chosen}")
