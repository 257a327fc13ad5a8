"""What is wrong with an input, said so that its author can mend it."""

from __future__ import annotations

import contextlib
import difflib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from gatekit.model.text import text_key

MOST_NAMED = 12
_MOST_CHARACTERS_QUOTED = 80


@dataclass(frozen=True)
class Problem:
    """One fault: where it is, its cause, and what to do about it."""

    file: str
    """The file, or the other input, that has the fault."""
    line: int | None
    """The line's number, if it is known."""
    cause: str
    """What is wrong."""
    suggestion: str = ""
    """What to do about it. It may be empty."""

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {sentences(self.cause, self.suggestion)}"


class LoadError(ValueError):
    """An input cannot be used. `problems` holds every fault that was found."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(dict.fromkeys(problems))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))

    @classmethod
    def of(cls, file: object, cause: str, suggestion: str = "", line: int | None = None) -> LoadError:
        return cls([Problem(str(file), line, cause, suggestion)])


class Fault(ValueError):
    """A fault raised by code that does not know its position. The caller adds that."""

    def __init__(self, cause: str, suggestion: str = "", *, name: str | None = None) -> None:
        super().__init__(sentences(cause, suggestion))
        self.cause = cause
        self.suggestion = suggestion
        self.name = name

    @classmethod
    def unknown(cls, what: str, name: str, choices: Iterable[str]) -> Fault:
        return cls(f"unknown {what} {quote(name)}", suggest(name, choices), name=name)


@contextlib.contextmanager
def blaming(source: object) -> Iterator[None]:
    """Turns a `Fault` into a `LoadError` that names the option, file or command at fault."""
    try:
        yield
    except Fault as fault:
        raise LoadError.of(source, fault.cause, fault.suggestion) from None


def sentences(cause: str, suggestion: str) -> str:
    return f"{cause}. {suggestion}" if suggestion else cause


def quote(value: object) -> str:
    """Users' text for a message: short, with anything invisible spelt out."""
    text = repr(value)
    return text if len(text) <= _MOST_CHARACTERS_QUOTED else f"{text[:_MOST_CHARACTERS_QUOTED]}..."


def nearest(name: str, choices: Iterable[str]) -> str | None:
    by_folded = {text_key(choice): choice for choice in choices}
    close = difflib.get_close_matches(text_key(name[:200]), by_folded, n=1, cutoff=0.65)
    return by_folded[close[0]] if close else None


def suggest(name: str, choices: Iterable[str]) -> str:
    known = list(choices)
    if not known:
        return "None is declared."
    if close := nearest(name, known):
        return f"Did you mean {close!r}?"
    more = ", ..." if len(known) > MOST_NAMED else "."
    return f"Choose from: {', '.join(known[:MOST_NAMED])}{more}"


def listed(items: Iterable[str], last: str = "and") -> str:
    """`a`, `a and b`, or `a, b and c`."""
    words = list(items)
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def some(items: Iterable[str], most: int = MOST_NAMED) -> str:
    """The first few, and how many are left out."""
    every = list(items)
    return listed(every if len(every) <= most else [*every[:most], f"{len(every) - most:,} more"])


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
