"""All that the docs name exists, and all that is public is named in them."""

import re
from pathlib import Path

import click
import pytest

import mlgen
from generate import family_list
from helpers import manual
from helpers.manual import PAGES, ROOT, blocks, inline, text_of, without_runner
from mlgen import author
from mlgen.cli import main

FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
OTHER_PROGRAM = re.compile(r"(pip|pipx|uv|pixi|nox|pytest|git|curl|brew|export|sudo|lint-imports) ")
PIP_FLAGS = {"--only-binary"}
SOURCE_PATH = re.compile(r"(?:\.ci|banks|benchmarks|docs|generator|templates|tests)/[\w./-]*")
# The reader puts a name of their own in place of these.
PLACEHOLDER = re.compile(r"\bxx\b|\b(TOPIC|FAMILY|NAME)\b")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def flags_by_command(command=main, name="mlgen"):
    context = click.Context(command)
    names = (each for p in command.get_params(context) for each in p.opts + p.secondary_opts)
    found = {name: set(filter(FLAG.match, names))}
    for word in command.list_commands(context) if isinstance(command, click.Group) else ():
        found |= flags_by_command(command.get_command(context, word), f"{name} {word}")
    return found


FLAGS = flags_by_command()
EVERY_FLAG = set().union(*FLAGS.values())


def code_in(page):
    """Each span of code in the text, and each line of a block."""
    lines = [line for block in blocks(page) for line in block.text.splitlines()]
    return [
        without_runner(each) for each in lines + [s.content for s in inline(page, "code_inline")]
    ]


@each_page
def test_commands_and_flags_exist(page):
    scripts = re.findall(r"benchmarks/\w+\.py", page.read_text("utf-8"))
    of_scripts = {f for each in scripts for f in FLAG.findall((ROOT / each).read_text("utf-8"))}
    for code in code_in(page):
        known = EVERY_FLAG | of_scripts | PIP_FLAGS
        if command := re.match(
            r"mlgen( (?:export|send|collect)(?= [a-z]))?( [a-z][a-z-]*)?(?= |$)", code
        ):
            assert command[0] in FLAGS, code
            known, code = FLAGS[command[0]], code.partition(" #")[0]
        assert OTHER_PROGRAM.match(code) or set(FLAG.findall(code)) <= known, code


def test_every_command_and_flag_is_documented():
    code = "\n".join(each for page in PAGES for each in code_in(page))
    assert [command for command in FLAGS if command not in code] == []
    assert EVERY_FLAG - set(FLAG.findall(code)) == set()


@each_page
def test_paths_exist(page):
    words = [word for code in code_in(page) for word in code.split()]
    paths = [found[0] for found in map(SOURCE_PATH.match, words) if found]
    assert [p for p in paths if not PLACEHOLDER.search(p) and not (ROOT / p).exists()] == []


@each_page
def test_named_modules_exist(page):
    folders = ("generator", "tests", "benchmarks", "docs", "templates")
    files = [*ROOT.glob("*.py"), *(path for each in folders for path in (ROOT / each).rglob("*"))]
    named = [code for code in code_in(page) if re.fullmatch(r"[\w/]+\.(py|js)", code)]
    assert [name for name in named if not any(path.match(name) for path in files)] == []


@each_page
def test_links_lead_somewhere(page):
    prose = "\n".join(token.content for token in manual.tokens(page) if token.type == "inline")
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_page_is_linked_to():
    links = [link.attrs["href"] for page in PAGES for link in inline(page, "link_open")]
    linked = {Path(link.partition("#")[0]).name for link in links}
    assert {page.name for page in PAGES} - linked <= {"README.md"}


def test_the_family_list_is_current():
    assert text_of("family-list.md") == family_list(), "run docs/generate.py"


def test_the_docs_name_all_that_is_public():
    for module, page in ((mlgen, "api.md"), (author, "family-reference.md")):
        assert [
            name for name in module.__all__ if not re.search(rf"`{name}\b", text_of(page))
        ] == []
        assert all(getattr(module, name) is not None for name in module.__all__)
