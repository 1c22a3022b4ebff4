"""Commands for those who write families and question files: new and check."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mlgen.api.authoring import Checks, Started, check_bank, new_family
from mlgen.cli import completion, options
from mlgen.cli.api_command import command_for
from mlgen.questions.registry import FORMATS
from mlgen.support.errors import shell_word

if TYPE_CHECKING:
    from mlgen.checks.one_family import Report


@command_for(new_family)
@click.argument("name", metavar="TOPIC/FAMILY|FILE", required=False)
@click.option("--question", is_flag=True, help="Write a question file. [default: question.md]")
@click.option(
    "--bank",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder of your own families; it is made if need be.",
)
@click.option("--reword", is_flag=True, help="Copy only the wording of this built-in family.")
@options.lang
def new(started: Started, bank: Path | None, reword: bool) -> None:
    """Write a small working family or question file to edit.

    \b
    mlgen new --question delivery.md
    mlgen new stats/my-test --bank my-bank
    mlgen new stats/cohen-kappa --bank my-bank --reword
    """
    (made, family, language), flags = started, _bank_flags([bank] if bank else [])
    click.echo(f"Wrote {made}. Edit it, then run:")
    click.echo(
        f"  mlgen show {shell_word(family)}{flags}{_lang_flag(language) * reword} --pdf preview.pdf"
    )
    click.echo(f"  mlgen check{flags or ' ' + shell_word(family)}")


@command_for(check_bank)
@click.argument(
    "names",
    nargs=-1,
    metavar="[FAMILY|FILE|FOLDER]...",
    shell_complete=completion.families,
)
@options.topics
@options.families
@options.number("--variants", 1, 1_000_000, "Variants of each family to check in full.", 200)
@options.bank
@click.option("--lang", metavar="CODE", help="Only the families that have this language.")
@options.jobs
def check(checks: Checks, bank: tuple[Path, ...]) -> None:
    """Check answers, working, tolerances, variety, free marks and translations.

    Name families, question files or folders of question files. With --bank and no names, it checks
    what is in that bank. The built-in families need the `oracles` extra.
    """
    passed = failed = 0
    for report in checks.reports:
        for line in report_lines(report, _bank_flags(bank), bool(bank) or checks.families == 1):
            click.echo(line)
        passed += not (report.faults or report.is_passed_over)
        failed += bool(report.faults)
    click.echo(f"{passed} passed, {failed} failed")
    if failed:
        raise SystemExit(1)


def report_lines(report: "Report", bank_flags: str, with_spread: bool) -> Iterator[str]:
    summary = f": {report.variants} variants, {report.acceptance_rate:.0%} of draws kept"
    if report.distinct_givens:
        summary += (
            f"; a class gets {report.distinct_givens} distinct variants, "
            f"with {report.answer_lists} lists of answers"
        )
    verdict = "FAIL" if report.faults else "skip" if report.is_passed_over else "ok  "
    yield f"{verdict} {report.family}{summary * bool(report.variants)}"
    if report.redraws and (with_spread or report.acceptance_rate < 0.5):
        yield f"     most redraws: {report.redraws.most_common(1)[0][0]}"
    yield from (f"     {line}" for line in report.spread if with_spread)
    yield from (f"     note: {note}" for note in report.notes)
    # One mistake usually shows in every variant.
    for fault in {each.message: each for each in reversed(report.faults)}.values():
        yield f"     {fault.check}: {fault.message}"
        if fault.seed is not None:
            flags = f"--seed {fault.seed}{bank_flags}{_lang_flag(fault.language)}"
            flags += f" --format {fault.check}" * (fault.check in FORMATS)
            yield f"       see: mlgen show {shell_word(report.family)} {flags}"
        elif not Path(report.family).suffix:  # a question file's fault names its line
            yield f"       see: mlgen check {report.family}{bank_flags}"


def _bank_flags(folders: Sequence[Path]) -> str:
    return "".join(f" --bank {shell_word(folder)}" for folder in folders)


def _lang_flag(language: str) -> str:
    return "" if language == "en" else f" --lang {language}"
