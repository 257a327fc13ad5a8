"""Every command and snippet in the manual runs, page by page, from a copy of the repository's examples.

A block whose first line is `# name.ext` is a file to save. A command that ends in `# exits N` must do so. A `text`
block cannot be run here, so only its flags are checked. An `output` block quotes the `sh` or `python` block just before
it: each line must appear in what that printed, in order, however it is spaced, and `...` stands for anything.
Generated pages are not run.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from gatekit.loading.yaml_reader import read_yaml
from tests.support import ROOT
from tests.surface import commands

DOCS = ROOT / "docs"
PAGES = {"README.md": ROOT / "README.md"} | {p.relative_to(DOCS).as_posix(): p for p in sorted(DOCS.rglob("*.md"))}
WRITTEN = {name: page for name, page in PAGES.items() if not page.read_bytes().startswith(b"<!-- Generated")}
BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
each_written_page = pytest.mark.parametrize("page", WRITTEN.values(), ids=WRITTEN)


def blocks(page):
    for indent, language, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        yield language, re.sub(rf"^{indent}", "", body, flags=re.MULTILINE)


def as_script(body):
    expected = r'status=0; \1 || status=$?; [ "$status" = \2 ]'
    return re.sub(r"^(.*?)\s+# exits (\d).*$", expected, body.replace("\\\n", " "), flags=re.MULTILINE)


def first_line_not_printed(quoted, printed):
    rest = " ".join(printed.split())
    for line in filter(str.strip, quoted.splitlines()):
        pattern = ".*?".join(re.escape(" ".join(part.split())) for part in line.split("..."))
        if not (found := re.search(rf"(?<!\w){pattern}(?!\w)", rest)):
            return line
        rest = rest[found.end() :]
    return None


@pytest.mark.parametrize(
    ("quoted", "missing"),
    [
        ("passed 13 of 20\n...\n\nsaved ... .html", None),
        ("passed 1", "passed 1"),
        ("3 of 20", "3 of 20"),
        ("saved\npassed", "passed"),
        ("passed\npassed", "passed"),
        ("passed .. of", "passed .. of"),
    ],
)
def test_quoted_output_is_compared_by_whole_words_in_order(quoted, missing):
    assert first_line_not_printed(quoted, "passed   13 of 20\nfailed 7\nsaved runs/a.html\n") == missing


@each_written_page
def test_a_page_runs_as_written(page, tmp_path):
    work, tools = tmp_path / "work", tmp_path / "bin"
    for name in ("workflows", "scenarios", "examples"):
        shutil.copytree(ROOT / name, work / name)
    tools.mkdir()
    for name, words in {"gatekit": "-m gatekit", "python": ""}.items():
        (tools / name).write_text(
            f'#!/bin/sh\nPYTHONPATH={shlex.quote(str(ROOT))} exec {shlex.quote(sys.executable)} {words} "$@"\n'
        )
        (tools / name).chmod(0o755)
    env = {**os.environ, "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}", "PYTHONUNBUFFERED": "1"}
    env.pop("COLUMNS", None)
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    printed = None
    for language, body in blocks(page):
        assert language in ("sh", "python", "output", "yaml", "json", "csv", "text", "mermaid"), body
        before, printed = printed, None
        if named := re.match(r"# ([\w./-]+\.\w+)\n", body):
            (work / named[1]).parent.mkdir(parents=True, exist_ok=True)
            (work / named[1]).write_text(body.removeprefix(named[0]) if language in ("json", "csv") else body, "utf-8")
        elif language in ("sh", "python"):
            command = ["bash", "-ec", as_script(body)] if language == "sh" else ["python", "-c", body]
            done = subprocess.run(command, cwd=work, env=env, text=True, timeout=300, **streams)
            printed = done.stdout
            assert done.returncode == 0, f"{body}\n{printed[-4000:]}"
        elif language == "output":
            assert before is not None, f"This output follows no command:\n{body}"
            assert (line := first_line_not_printed(body, before)) is None, f"{line!r} is not in:\n{before[-4000:]}"
        elif language == "yaml":
            assert read_yaml(body, page.name)[1] == []
        elif language == "json":
            json.loads(body)


@each_written_page
def test_every_flag_that_a_page_gives_a_command_exists(page):
    known = commands()
    for line in page.read_text(encoding="utf-8").replace("\\\n", " ").splitlines():
        for words in re.findall(r"\bgatekit ([a-z][^`|;&]*)", re.sub(r"\"[^\"]*\"", "", line)):
            if name := max((name for name in known if f"{words} ".startswith(f"{name} ")), key=len, default=None):
                assert set(re.findall(r"(?<= )--[a-z-]+", words)) <= {*known[name], "--help"}, line


@each_page
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)$", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings}, path


def test_the_site_lists_every_page():
    listed = re.findall(r"(\S+\.md)$", (ROOT / "mkdocs.yml").read_text(encoding="utf-8"), re.MULTILINE)
    assert PAGES.keys() - {"README.md", *listed} == set()
