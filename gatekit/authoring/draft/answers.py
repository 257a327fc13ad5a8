"""A model's answer: the YAML in it, and the two keys that only an answer has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from gatekit.authoring.draft.citations import Citation, Citations
from gatekit.loading.source import Place, Source
from gatekit.loading.yaml_reader import Map, Seq
from gatekit.model.problems import Fault, LoadError, Problem, quote

CITES, NOT_EXPRESSED = "cites", "not_expressed"

_THOUGHTS = re.compile(r"\A\s*<(think|thinking)>.*?</\1>", re.DOTALL)
_FENCE = re.compile(r"(?P<before>.*?)(?P<marks>`{3,}|~{3,})[^`~]*")
_FIRST_KEY = re.compile(rf"""[\s{{]*["']?(gatekit|workflow|scenarios|{NOT_EXPRESSED})["']?\s*:""")
_YAML_LINE = re.compile(r"""\s+\S|[\w"']+:(\s|$)|- |[\]}]""")
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,79}")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


class Omission(NamedTuple):
    """Something in the source that the draft does not express."""

    citations: list[Citation]
    why: str


@dataclass
class Draft:
    """An answer that passed every check."""

    files: dict[str, str]
    """The text of each, by its name."""
    cited: dict[str, list[Citation]]
    not_expressed: list[Omission]
    warnings: list[str] = field(default_factory=list)


def read_answer(text: str, path: Path) -> Source:
    """The answer's one block of YAML, whose lines keep their numbers. Raises `LoadError`."""
    lines = _THOUGHTS.sub(lambda found: "\n" * found[0].count("\n"), text).split("\n")
    blocks = [block for block in _fenced(lines, path) if any(_FIRST_KEY.match(lines[n]) for n in block)]
    if len(blocks) > 1:
        cause = f"the answer has {len(blocks)} blocks of YAML"
        raise LoadError.of(path, cause, "Give the whole answer once, in one block.", blocks[1].start)
    block = blocks[0] if blocks else _unfenced(lines, path)
    source = Source("\n" * block.start + "\n".join(lines[block.start : block.stop]) + "\n", path)
    if not isinstance(source.data, Map):
        raise LoadError.of(path, "the answer is not a mapping", "Follow the example.", block.start + 1)
    source.data = _unshared(source.data)
    return source


def _fenced(lines: list[str], path: Path) -> Iterator[range]:
    """A fence that is indented further than the opening one is part of some text in the YAML."""
    opening, start = None, 0
    for number, line in enumerate(lines):
        fence = _FENCE.fullmatch(line) if "```" in line or "~~~" in line else None
        if not fence or "`" in fence["before"]:
            continue
        if opening is None:
            if any(map(_FIRST_KEY.match, lines[start:number])) and line.startswith(" " * 4):
                return
            opening, start = fence, number + 1
        elif _closes(fence, opening):
            yield range(start, number)
            opening, start = None, number + 1
    if opening and any(map(_FIRST_KEY.match, lines[start:])):
        cause = "this block is never closed, so the answer was probably cut off"
        raise LoadError.of(path, cause, "Give all of it, more briefly if need be.", start)


def _closes(fence: re.Match[str], opening: re.Match[str]) -> bool:
    indent = len(opening[0]) - len(opening[0].lstrip())
    is_level = not fence["before"].strip() and len(fence["before"]) <= indent + 1
    return is_level and fence["marks"].startswith(opening["marks"])


def _unfenced(lines: list[str], path: Path) -> range:
    """What a chat window's copy button gives, or the whole reply without its fences."""
    start = next((n for n, line in enumerate(lines) if line.strip() == "{" or _FIRST_KEY.match(line)), None)
    if start is None:
        cause = "the answer has no YAML in the form that was asked for" if any(lines) else "the answer is empty"
        raise LoadError.of(path, cause, "Give one block of YAML, like the example.")
    while start and _YAML_LINE.match(lines[start - 1]) and not lines[start - 1].rstrip().endswith(":"):
        start -= 1
    return range(start, max((n for n in range(start, len(lines)) if _YAML_LINE.match(lines[n])), default=start) + 1)


def _unshared(node: Any) -> Any:
    """A copy in which an alias has a value of its own, so that a key can be taken from one place alone."""
    if isinstance(node, Map):
        entries = Map(node.line)
        entries.update({key: _unshared(value) for key, value in node.items()})
        entries.lines = dict(node.lines)
        return entries
    if isinstance(node, Seq):
        items = Seq(node.line)
        items.extend(map(_unshared, node))
        items.lines = list(node.lines)
        return items
    return node


def take_citations(place: Place, part: Map, citations: Citations, needed_by: str | None) -> list[Citation]:
    """Checks a part's quotations, and removes their key."""
    given, line = part.pop(CITES, None), part.lines.pop(CITES, place.line)
    quotations = given if isinstance(given, Seq) else [given] if given else []
    if needed_by and not quotations:
        place.report(f"{needed_by} cites nothing", f"Add '{CITES}', with the passage that it came from.")
    found = []
    for number, quotation in enumerate(quotations):
        at = given.lines[number] if isinstance(given, Seq) else line
        if not isinstance(quotation, str):
            place.source.report(at, "a quotation should be text", "Put it in quotes.")
            continue
        try:
            found.append(citations.find(quotation))
        except Fault as fault:
            place.source.report(at, fault.cause, fault.suggestion)
    return found


def take_omissions(source: Source, citations: Citations) -> list[Omission]:
    """Checks the list of what was not expressed, and removes its key."""
    place, entries = source.top / NOT_EXPRESSED, source.data.get(NOT_EXPRESSED)
    shape = f"Give a list of entries, each with '{CITES}' and 'why', or [] if nothing was left out."
    if NOT_EXPRESSED not in source.data:
        source.problems.append(Problem(str(source.path), None, f"'{NOT_EXPRESSED}' is missing", shape))
    elif entries is not None and not isinstance(entries, Seq):
        place.report(f"'{NOT_EXPRESSED}' is not a list", shape)
    omissions = []
    for number, entry in enumerate(entries if isinstance(entries, Seq) else ()):
        if isinstance(entry, Map) and entry.keys() <= {CITES, "why"} and isinstance(entry.get("why"), str):
            cited = take_citations(place / number, entry, citations, "this entry")
            omissions.append(Omission(cited, " ".join(entry["why"].split())))
        else:
            (place / number).report(f"this entry of '{NOT_EXPRESSED}' is not in the right form", shape)
    source.data.pop(NOT_EXPRESSED, None)
    return omissions


def file_name(place: Place, name: object) -> str:
    """The file for a workflow's name or a scenario's id, which can have no folder in it."""
    if isinstance(name, str) and _NAME.fullmatch(name) and not _WINDOWS_DEVICE.fullmatch(name):
        return f"{name}.yaml"
    cause = f"{quote(name)} cannot name a file" if name else f"'{place.steps[-1]}' is missing"
    place.report(cause, "Give it up to 80 letters, digits and hyphens, such as dropped-kerb.")
    return ""
