"""A draft on disk. Citations are comments, so they are no part of a workflow's digest."""

from __future__ import annotations

import itertools
import os
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from gatekit.authoring.draft.answers import Draft
from gatekit.authoring.draft.citations import Citation
from gatekit.loading.source import Source, Step
from gatekit.loading.yaml_reader import Map, Seq
from gatekit.loading.yaml_writer import write_yaml
from gatekit.model.problems import LoadError

_WIDTH = 120
_SHORT_LIST = 70


class _Dumper(yaml.SafeDumper):
    """Every scalar is text until a declared type reads it, so only what would be read as null needs quotes."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def _is_short(values: Iterable[Any]) -> bool:
    texts = [*values]
    return all(isinstance(each, str) and "\n" not in each for each in texts) and len("".join(texts)) < _SHORT_LIST


def _mapping(dumper: _Dumper, data: Mapping[str, Any]) -> yaml.Node:
    is_short = _is_short([*data, *data.values()]) and "gatekit" not in data
    return dumper.represent_mapping("tag:yaml.org,2002:map", [*data.items()], flow_style=is_short)


def _list(dumper: _Dumper, items: Seq) -> yaml.Node:
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=_is_short(items))


_Dumper.add_implicit_resolver("tag:yaml.org,2002:null", re.compile(r"^(?:~|null|Null|NULL|)$"), [*"~nN", ""])
_Dumper.add_representer(Map, _mapping)
_Dumper.add_representer(Seq, _list)


def _one_line(text: object) -> str:
    return "".join(filter(str.isprintable, " ".join(str(text).split())))


def _comment(text: object, indent: str = "") -> list[str]:
    first, rest = f"{indent}# ", f"{indent}#   "
    return textwrap.wrap(_one_line(text), _WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)


def _mark(author: str) -> str:
    return f"Model-written draft, by {author}. Check that it follows from the passages that it cites."


def file_text(data: Map, cited: Mapping[tuple[Step, ...], Sequence[Citation]], author: str) -> str:
    """The data as YAML, with each citation above the key that it supports. The answer's own comments are dropped."""
    text = write_yaml(data, _Dumper)
    written, lines = Source(text, Path("draft.yaml")), text.split("\n")
    for steps in sorted(cited, key=written.line_of, reverse=True):
        at = written.line_of(steps) - 1
        indent = lines[at].removesuffix(lines[at].lstrip())
        lines[at:at] = [line for each in cited[steps] for line in _comment(f"From {each}", indent)]
    return "\n".join([*_comment(_mark(author)), *lines])


def notes_text(draft: Draft, author: str) -> str:
    """Plain text, so that nothing in an answer can become a link or a picture."""
    lines = [_one_line(_mark(author)), "", "Files:", *(f"- {name}" for name in draft.files), "", "Not expressed:"]
    for omission in draft.not_expressed:
        lines += [f"- {_one_line(omission.why)}", *(f"  {_one_line(each)}" for each in omission.citations)]
    lines += [] if draft.not_expressed else ["The model listed nothing."]
    lines += ["", "Warnings:", *(f"- {_one_line(each)}" for each in draft.warnings)] if draft.warnings else []
    return "\n".join([*lines, ""])


def check_free(folder: Path, names: Iterable[str]) -> None:
    """Raises `LoadError` unless these files could be made in the folder, which need not exist yet."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise LoadError.of(folder, "cannot be used as a folder", "Choose another with --out.")
    if taken := next((folder / name for name in names if os.path.lexists(folder / name)), None):
        raise LoadError.of(taken, "this file already exists, so no draft was written", "Choose another --out.")


def write_new(folder: Path, files: Mapping[str, str]) -> None:
    check_free(folder, files)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        with (folder / name).open("xb") as file:
            file.write(text.encode(errors="replace"))


def keep_answer(folder: Path, answer: str, problems: str) -> tuple[Path, Path]:
    """Saves an answer that did not become a draft, with why, under new names that no command takes for YAML."""
    pairs = ((f"not-a-draft-{n}.answer.txt", f"not-a-draft-{n}.problems.txt") for n in itertools.count(1))
    first, second = next(pair for pair in pairs if not any(os.path.lexists(folder / name) for name in pair))
    write_new(folder, {first: answer, second: f"{problems}\n"})
    return folder / first, folder / second
