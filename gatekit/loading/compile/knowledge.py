"""Compiles a scenario's `knowledge`, and gives its workflow the two tools that read it."""

from __future__ import annotations

import functools
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from gatekit.loading.files import read_text, unopenable
from gatekit.loading.scenario_schema import PageSpec
from gatekit.loading.source import Place
from gatekit.model import limits
from gatekit.model.builtin_tools import knowledge_tools
from gatekit.model.knowledge import Knowledge, Page
from gatekit.model.problems import Fault, LoadError, blaming, quote
from gatekit.model.values import Type
from gatekit.model.workflow import Workflow

ReadPages = Callable[[Path], tuple[Page, ...]]
_TEXT_SUFFIXES = (".md", ".txt")


def with_knowledge(place: Place, specs: Sequence[PageSpec], workflow: Workflow, read: ReadPages) -> Workflow:
    """The workflow as this scenario has it. Its digest is unchanged."""
    if not specs:
        return workflow
    for name in knowledge_tools(workflow.roles):
        if name in workflow.tools and not workflow.tools[name].built_in:
            place.report(f"the workflow has a tool of its own called {name}", "Rename it, or leave out 'knowledge'.")
            return workflow
    pages = tuple(page for n, spec in enumerate(specs) for page in _pages(place / n, spec, f"page-{n + 1}", read))
    with place.catching():
        return with_pages(workflow, pages)
    return with_pages(workflow, pages[:1])


@functools.lru_cache(maxsize=64)
def with_pages(workflow: Workflow, pages: tuple[Page, ...]) -> Workflow:
    """Scenarios with the same workflow and pages share the result."""
    if workflow.knowledge and workflow.knowledge.pages == pages:
        return workflow
    knowledge = Knowledge(pages)
    if len(knowledge.by_id) < len(pages):
        repeated = Counter(page.id for page in pages).most_common(1)[0][0]
        raise Fault(f"two pages have the id {quote(repeated)}", "Change one.")
    return replace(workflow, tools={**workflow.tools, **knowledge_tools(workflow.roles)}, knowledge=knowledge)


def _pages(place: Place, spec: PageSpec, usual_id: str, read: ReadPages) -> Iterator[Page]:
    if spec.text is not None and spec.file is None:
        with (place / "id").catching():
            yield _page(spec.id or usual_id, spec.title, spec.text)
    elif spec.file and spec.text is None and spec.id is None and spec.title is None:
        try:
            yield from read(place.beside(spec.file))
        except LoadError as error:
            place.adopt(error)
    else:
        place.report("an entry of 'knowledge' is a page or a file", "Give it 'text', or else 'file' alone.")


def _page(page_id: str, title: str | None, text: str) -> Page:
    first_line = next((line.strip("# ") for line in text.splitlines() if line.strip("# ")), page_id)
    return Page(Type("id").read(page_id), title or first_line[: limits.ID_CHARACTERS], text)


def read_pages(path: Path) -> tuple[Page, ...]:
    """From a file of JSON lines, a text file, or a folder of text files. Raises `LoadError`."""
    try:
        files = sorted(each for each in path.rglob("*") if _is_a_page(each, path)) if path.is_dir() else [path]
        stamps = tuple((each, (found := each.stat()).st_mtime_ns, found.st_size) for each in files)
    except (OSError, ValueError) as error:
        raise unopenable(path, error) from None
    if pages := _read(path, stamps):
        return pages
    raise LoadError.of(path, "it holds no page", "Give a .jsonl, .md or .txt file, or a folder of .md and .txt files.")


def _is_a_page(file: Path, folder: Path) -> bool:
    is_hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
    return file.suffix.lower() in _TEXT_SUFFIXES and not is_hidden and file.is_file()


@functools.lru_cache(maxsize=32)
def _read(path: Path, stamps: tuple[tuple[Path, int, int], ...]) -> tuple[Page, ...]:
    """A whole suite may name one file, which is read once unless it changes."""
    pages: list[Page] = []
    for file, _, _ in stamps:
        text = read_text(file, limits.KNOWLEDGE_BYTES)
        if file.suffix.lower() == ".jsonl":
            pages += (_from_json(line, file, n) for n, line in enumerate(text.split("\n"), 1) if line.strip())
        elif file.suffix.lower() in _TEXT_SUFFIXES:
            name = Path(file.name) if file == path else file.relative_to(path)
            with blaming(file):
                pages.append(_page(name.with_suffix("").as_posix(), None, text))
    return tuple(pages)


def _from_json(line: str, file: Path, number: int) -> Page:
    try:
        match json.loads(line):
            case {"id": str(page_id), "text": str(text), **rest} if isinstance(title := rest.get("title", ""), str):
                page = _page(page_id, title, text)
                "".join(page).encode()
                return page
        cause = "this line is not a page"
    except Fault as fault:
        cause = fault.cause
    except (ValueError, RecursionError):
        cause = "this line is not JSON, or its text is not valid Unicode"
    raise LoadError.of(file, cause, 'Write {"id": "...", "title": "...", "text": "..."} on each line.', number)
