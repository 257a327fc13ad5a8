"""Every command and snippet in the manual runs, page by page, from a copy of the repository's examples.

A block whose first line is `# name.ext` is a file to save. A command that ends in `# exits N` must do so. A `text`
block cannot be run here, so only its flags are checked.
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

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    for indent, language, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        yield language, re.sub(rf"^{indent}", "", body, flags=re.MULTILINE)


def as_script(body):
    expected = r'status=0; \1 || status=$?; [ "$status" = \2 ]'
    return re.sub(r"^(.*?)\s+# exits (\d).*$", expected, body.replace("\\\n", " "), flags=re.MULTILINE)


@each_page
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
    env = {**os.environ, "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    for language, body in blocks(page):
        assert language in ("sh", "python", "yaml", "json", "csv", "text", "mermaid"), body
        if named := re.match(r"# ([\w./-]+\.\w+)\n", body):
            (work / named[1]).parent.mkdir(parents=True, exist_ok=True)
            (work / named[1]).write_text(body.removeprefix(named[0]) if language in ("json", "csv") else body, "utf-8")
        elif language in ("sh", "python"):
            command = ["bash", "-ec", as_script(body)] if language == "sh" else ["python", "-c", body]
            done = subprocess.run(command, cwd=work, env=env, capture_output=True, text=True, timeout=300)
            assert done.returncode == 0, f"{body}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
        elif language == "yaml":
            assert read_yaml(body, page.name)[1] == []
        elif language == "json":
            json.loads(body)


@each_page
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


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in readme] == []
