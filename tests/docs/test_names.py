"""Whatever the pages name exists: links, anchors, files, commands, flags and settings."""

import re
import subprocess

import pytest
import typer

from arcade.cli import app
from arcade.providers.credentials import key_variables
from arcade.settings import Settings
from tests.docs.pages import MANUAL, REFERENCE, ROOT, anchors, blocks, code_spans, links

FLAGS = {
    name: {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}
    for name, command in typer.main.get_group(app).commands.items()
}
FOLDERS = ("arcade", "benchmarks", "deploy", "docs", "examples", "puzzles", "sandbox", "tests", "web")


def snippets(page):
    return [*code_spans(page), *(block.text for block in blocks(page) if block.language == "sh")]


def resolves(link, folder):
    name, _, anchor = link.partition("#")
    return (folder / name).exists() and (not anchor or anchor in anchors(folder / name))


@pytest.mark.parametrize("page", [*MANUAL, *REFERENCE, "CHANGELOG.md"])
def test_links_lead_to_files_and_headings(page):
    path = ROOT / page
    local = [path.name + link if link.startswith("#") else link for link in links(page) if "://" not in link]
    assert [link for link in local if not resolves(link, path.parent)] == []


def test_the_code_refers_only_to_pages_and_headings_that_exist():
    pattern = r"(docs|benchmarks)/[a-z/A-Z.-]+\.(md|json)(#[a-z0-9-]+)?"
    places = [*FOLDERS, ".ci", "Makefile", "package.json", "pyproject.toml"]
    found = subprocess.check_output(["grep", "-rhoIE", pattern, *places], cwd=ROOT, text=True).split()
    assert [link for link in found if not resolves(link, ROOT)] == []


def test_the_index_links_to_every_page():
    linked = {f"docs/{link}" for link in links("docs/README.md")}
    assert {page for page in (*MANUAL, *REFERENCE) if not page.endswith("README.md")} - linked == set()


@pytest.mark.parametrize("page", MANUAL)
def test_named_files_exist(page):
    paths = [span for span in code_spans(page) if re.fullmatch(rf"({'|'.join(FOLDERS)})/[\w./]*", span)]
    assert [path for path in paths if not (ROOT / path).exists()] == []


@pytest.mark.parametrize("page", [*MANUAL, "CHANGELOG.md"])
def test_named_commands_have_the_flags_that_they_are_given(page):
    for snippet in snippets(page):
        for command, arguments in re.findall(r"(?<![\w-])arcade (?!arcade)([a-z]+)(?!\S)([^#|>\n]*)", snippet):
            assert command in FLAGS
            assert set(re.findall(r"(?<!\S)--?[a-z][\w-]*", arguments)) <= FLAGS[command], snippet


@pytest.mark.parametrize("page", [*MANUAL, "CHANGELOG.md"])
def test_flags_named_on_their_own_belong_to_some_command(page):
    named = {flag for span in code_spans(page) if span.startswith("--") for flag in re.findall(r"--[\w-]+", span)}
    of_other_programs = {"--enable-features", "--profile", "--scale"}
    assert named - of_other_programs - set().union(*FLAGS.values()) == set()


@pytest.mark.parametrize("page", [*MANUAL, "CHANGELOG.md"])
def test_named_variables_are_settings(page):
    known = {f"ARCADE_{name.upper()}" for name in Settings.model_fields}
    known |= set(key_variables().values())
    of_compose_and_tests = {"ARCADE_TLS_FOLDER", "ARCADE_CORPUS", "ARCADE_LIVE_AGENT", "ARCADE_TEST_EXAMPLES"}
    assert set(re.findall(r"ARCADE_[A-Z_]+", " ".join(snippets(page)))) - known - of_compose_and_tests == set()
