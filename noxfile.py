"""`nox` runs what CI runs. `nox -s sweep` goes deeper."""

import tempfile
from pathlib import Path

import nox

nox.options.sessions = ["lint", "tests", "browser", "wheel"]
nox.options.default_venv_backend = "uv|virtualenv"


@nox.session
def lint(session: nox.Session) -> None:
    """Ruff on all code; strict mypy and the rule for imports on the source."""
    session.install("-e", ".[dev]", "nox")
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run("mypy")
    session.run("lint-imports", "--no-cache")


@nox.session
def tests(session: nox.Session) -> None:
    """The test suite. Arguments after -- go to pytest."""
    session.install("-e", ".[dev]")
    session.run("pytest", "-q", *(session.posargs or ["-n", "auto"]), env={"OMP_NUM_THREADS": "1"})


@nox.session
def browser(session: nox.Session) -> None:
    """The practice page in the Chromium on PATH. Without Playwright, `tests` skips these."""
    session.install("-e", ".[browser]")
    # A Playwright that cannot be imported would skip every test, and pass.
    session.run("python", "-c", "import playwright.sync_api")
    session.run("pytest", "-q", "tests/practice/browser", *session.posargs)


@nox.session
def wheel(session: nox.Session) -> None:
    """A built wheel, with no extras, makes an exam outside the checkout."""
    with tempfile.TemporaryDirectory() as scratch:
        session.install("build")
        session.run("python", "-m", "build", "--wheel", "--outdir", scratch, silent=True)
        session.install(str(next(Path(scratch).glob("*.whl"))))
        with session.chdir(scratch):
            session.run("mlgen", "exam", "--seed", "42", "--topics", "stats,boosting", "--out", "x")
            for name in ("exam.pdf", "key.pdf"):
                if not Path("x", name).read_bytes().startswith(b"%PDF"):
                    session.error(f"{name} is not a PDF")


@nox.session
def sweep(session: nox.Session) -> None:
    """Every check on 10,000 variants of each family, or of those named after --."""
    session.install("-e", ".[oracles]")
    session.run("mlgen", "check", "--variants", "10000", *session.posargs)


@nox.session
def docs(session: nox.Session) -> None:
    """Write the family list, the sample exam and the README's picture again."""
    session.install("-e", ".", "pypdfium2")
    session.run("python", "docs/generate.py")
