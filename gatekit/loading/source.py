"""One file being loaded: its data, and every problem found in it so far."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gatekit.loading.files import read_text
from gatekit.loading.yaml_reader import Map, Seq, read_yaml
from gatekit.model import limits
from gatekit.model.problems import Fault, LoadError, Problem, quote

Step = str | int

_MOST_SUGGESTIONS = 50

# JSON writes a character past U+FFFF as two escapes, which YAML refuses.
_SURROGATE_PAIR = re.compile(r"\\\\|\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})", re.IGNORECASE)


class Source:
    def __init__(self, text: str, path: Path) -> None:
        self.path = path
        self.text = text
        if path.suffix.lower() == ".json":
            text = _SURROGATE_PAIR.sub(_join_surrogates, text)
        self.data, self.problems = read_yaml(text, str(path))
        # Names that went with a broken part. Their uses are not reported again as unknown.
        self.dropped: set[str] = set()
        # Keys that stand in for misspelt ones, by the identity of their mapping.
        self.guessed: set[tuple[int, str]] = set()

    @classmethod
    def read(cls, path: Path) -> Source:
        return cls(read_text(path, limits.YAML_BYTES), path)

    @property
    def top(self) -> Place:
        return Place(self, ())

    def report(self, line: int, cause: str, suggestion: str) -> None:
        self.problems.append(Problem(str(self.path), line, cause, suggestion))

    def walk(self, steps: tuple[Step, ...]) -> list[tuple[Any, Any]]:
        """Each container and key on the way to `steps`, as far as the file has them."""
        trail: list[tuple[Any, Any]] = []
        node = self.data
        for step in steps:
            if isinstance(step, int) and not isinstance(node, Seq):
                continue  # One value was written where a list may be.
            if (isinstance(node, Map) and step in node) or (
                isinstance(node, Seq) and isinstance(step, int) and step < len(node)
            ):
                trail.append((node, step))
            else:
                break
            node = trail[-1][0][step]
        return trail

    def line_of(self, steps: tuple[Step, ...]) -> int:
        if trail := self.walk(steps):
            container, key = trail[-1]
            return int(container.lines[key])
        return getattr(self.data, "line", 1)

    def raise_problems(self) -> None:
        if self.problems:
            here = str(self.path)
            raise LoadError(sorted(self.problems, key=lambda p: (p.file != here, p.file, p.line or 0)))


class Place:
    """A position in a source, reached as `top / "conditions" / name`."""

    __slots__ = ("source", "steps")

    def __init__(self, source: Source, steps: tuple[Step, ...]) -> None:
        self.source = source
        self.steps = steps

    def __truediv__(self, step: Step) -> Place:
        return Place(self.source, (*self.steps, step))

    @property
    def line(self) -> int:
        return self.source.line_of(self.steps)

    def report(self, cause: str, suggestion: str) -> None:
        self.source.report(self.line, cause, suggestion)

    def beside(self, written: str) -> Path:
        """A path that the file gives, from its own folder."""
        return self.source.path.parent / written.replace("\\", "/")

    def adopt(self, error: LoadError) -> None:
        """Another file's problems. One that has no line of its own is put on the line that names the file."""
        for problem in error.problems:
            if problem.line is None:
                self.report(f"{problem.file}: {problem.cause}", problem.suggestion)
            else:
                self.source.problems.append(problem)

    def fault(self, fault: Fault) -> None:
        if fault.name not in self.source.dropped:
            self.report(fault.cause, fault.suggestion)

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Record a fault here and carry on, so that one run finds them all."""
        try:
            yield
        except Fault as fault:
            self.fault(fault)

    def known(self, what: str, name: str, choices: Collection[str]) -> bool:
        if name not in choices:
            # Finding the nearest name is slow among thousands, and nobody reads so far down the list.
            if len(self.source.problems) < _MOST_SUGGESTIONS:
                self.fault(Fault.unknown(what, name, choices))
            else:
                self.fault(Fault(f"unknown {what} {quote(name)}", "Check its spelling.", name=name))
        return name in choices

    def all_known(self, what: str, names: list[str], choices: Collection[str]) -> list[str]:
        return [name for n, name in enumerate(names) if (self / n).known(what, name, choices)]


def _join_surrogates(match: re.Match[str]) -> str:
    return bytes.fromhex(match[1] + match[2]).decode("utf-16-be") if match[1] else match[0]
