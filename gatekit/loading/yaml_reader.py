"""YAML as text, lists and mappings that remember their lines.

PyYAML's own loaders keep the last of two duplicate keys, and guess that `no`, `012` and `12:30`
are not text. So this builds on its parser's events instead. Every scalar stays text until a
declared type reads it, and each limit is enforced before anything past it is built.
"""

from __future__ import annotations

import re
from typing import Any

import yaml

from gatekit.model import limits
from gatekit.model.problems import LoadError, Problem, quote


class _PureParser(yaml.SafeLoader):
    """For a PyYAML built without libyaml. It refuses the same escapes."""

    def scan_flow_scalar(self, style: str) -> Any:
        start = self.get_mark()
        try:
            token = super().scan_flow_scalar(style)
            token.value.encode()
        except (ValueError, OverflowError):
            problem = "found invalid Unicode character escape code"
            raise yaml.scanner.ScannerError("while scanning a quoted scalar", start, problem, start) from None
        return token


_PARSER = getattr(yaml, "CSafeLoader", _PureParser)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_PLAIN_TAGS = {None} | {
    f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "timestamp", "map", "seq")
}
_FENCED = re.compile(r"\A(\s*)(?:```|~~~)[\w ]*$(.*)^[ \t]*(?:```|~~~)\s*\Z", re.DOTALL | re.MULTILINE)
_HARD = "\u00a0\u2007\u202f"
# Only where YAML needs a space. Between two words a non-breaking space is the author's text.
_HARD_AS_LAYOUT = re.compile(rf"(?<![^\s:,\[{{-])[{_HARD}]+|[{_HARD}](?=[\s#\]}}]|$)")
_TOO_DEEP = (f"nested deeper than the limit of {limits.YAML_DEPTH} levels", "Flatten it.")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")


class Map(dict[str, Any]):
    __slots__ = ("line", "lines")

    def __init__(self, line: int) -> None:
        self.line = line
        self.lines: dict[str, int] = {}


class Seq(list[Any]):
    __slots__ = ("line", "lines")

    def __init__(self, line: int) -> None:
        self.line = line
        self.lines: list[int] = []


def read_yaml(text: str, file: str) -> tuple[Any, list[Problem]]:
    """The file's one document, and the faults that did not stop it being read."""
    text = _tidy(text)
    if unprintable := _UNPRINTABLE.search(text):
        line = text.count("\n", 0, unprintable.start()) + 1
        raise LoadError.of(file, f"invisible control character {unprintable[0]!r}", "Delete it.", line)
    builder = _Builder(text, file)
    try:
        return builder.document(), builder.problems
    except yaml.MarkedYAMLError as error:
        raise LoadError([*builder.problems, _syntax_problem(error, text, file)]) from None


def _tidy(text: str) -> str:
    """Undo what pasting from a chat or a web page adds, keeping every line's number."""
    if fenced := _FENCED.match(text):
        text = fenced[1] + fenced[2]
    if text.isascii():
        return text
    return _HARD_AS_LAYOUT.sub(lambda run: " " * len(run[0]), text)


class _Builder:
    def __init__(self, text: str, file: str) -> None:
        self.problems: list[Problem] = []
        self._next = _PARSER(text).get_event
        self._file = file
        self._anchors: dict[str, tuple[Any, int, int, int]] = {}
        self._values = self._characters = self._deepest = 0

    def document(self) -> Any:
        root = None
        while not isinstance(event := self._next(), yaml.StreamEndEvent):
            if not isinstance(event, yaml.NodeEvent):
                continue
            value = self._node(event, 1)
            if root is None:
                root = value
            elif value is not None:
                raise self._refusal(event, "a second YAML document", "Give each one a file of its own.")
        return root

    def _node(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        if event.anchor is None:
            return self._build(event, depth)
        values, characters, deepest = self._values, self._characters, self._deepest
        self._deepest = depth
        value = self._build(event, depth)
        size = (self._values - values, self._characters - characters, self._deepest - depth)
        self._anchors[event.anchor] = (value, *size)
        self._deepest = max(deepest, self._deepest)
        return value

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            cause = f"the alias *{event.anchor} names no anchor that ends before it"
            raise self._refusal(event, cause, "Put text that starts with * in quotes.")
        value, values, characters, height = self._anchors[event.anchor]
        self._spend(event, depth + height, values, characters)
        return value

    def _build(self, event: Any, depth: int) -> Any:
        if event.tag not in _PLAIN_TAGS:
            cause = f"the YAML tag {quote(event.tag)} is not supported"
            raise self._refusal(event, cause, "Write 'not' to negate, and put text that starts with ! in quotes.")
        if isinstance(event, yaml.ScalarEvent):
            self._spend(event, depth, 1, len(event.value))
            return None if event.implicit[0] and event.value in _NULLS else event.value
        self._spend(event, depth, 1, 0)
        if isinstance(event, yaml.SequenceStartEvent):
            return self._sequence(Seq(_line(event)), depth + 1)
        return self._mapping(Map(_line(event)), depth + 1)

    def _sequence(self, items: Seq, depth: int) -> Seq:
        while not isinstance(event := self._next(), yaml.SequenceEndEvent):
            items.lines.append(_line(event))
            items.append(self._node(event, depth))
        return items

    def _mapping(self, entries: Map, depth: int) -> Map:
        while not isinstance(event := self._next(), yaml.MappingEndEvent):
            key = self._node(event, depth)
            if isinstance(event, yaml.ScalarEvent):
                key = event.value
            if not isinstance(key, str):
                raise self._refusal(event, "a key must be text", "Put text that holds { or [ in quotes.")
            value = self._node(self._next(), depth)
            if key in entries:
                cause = f"duplicate key {quote(key)}, first given on line {entries.lines[key]}"
                self.problems.append(Problem(self._file, _line(event), cause, "Rename or remove one."))
            else:
                entries[key], entries.lines[key] = value, _line(event)
        if "<<" in entries:
            self._merge(entries)
        return entries

    def _merge(self, entries: Map) -> None:
        merged, line = entries.pop("<<"), entries.lines.pop("<<")
        for other in merged if isinstance(merged, Seq) else [merged]:
            if not isinstance(other, Map):
                raise LoadError.of(self._file, "<< can merge only mappings", "Write <<: *anchor.", line)
            for key in other:
                if key not in entries:
                    entries[key], entries.lines[key] = other[key], other.lines[key]

    def _spend(self, event: Any, depth: int, values: int, characters: int) -> None:
        self._values += values
        self._characters += characters
        if depth > self._deepest:
            self._deepest = depth
            if depth > limits.YAML_DEPTH:
                raise self._refusal(event, *_TOO_DEEP)
        if self._values > limits.YAML_VALUES or self._characters > limits.YAML_CHARACTERS:
            cause = (
                f"with aliases expanded, the file is past the limit of {limits.YAML_VALUES:,} values "
                f"or {limits.YAML_CHARACTERS:,} characters"
            )
            raise self._refusal(event, cause, "Split it, or use fewer aliases.")

    def _refusal(self, event: Any, cause: str, suggestion: str) -> LoadError:
        return LoadError([*self.problems, Problem(self._file, _line(event), cause, suggestion)])


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


# What a line that YAML cannot parse most often holds.
_USUAL_CAUSES = (
    (re.compile(r"^ *\t"), "this line is indented with a tab", "Indent with spaces."),
    (re.compile(r"^\s*(```|~~~)"), "a Markdown code fence", "Delete it, and any text outside it."),
    (re.compile(r"^(<<<<<<<|=======|>>>>>>>)"), "an unresolved merge conflict", "Resolve it."),
    (re.compile(r"^\s*(//|/\*)"), "a comment in JavaScript's style", "Delete it, or start it with #."),
    (re.compile(r"^\s*[•–—]\s"), "a list item starts with a bullet or a long dash", "Use a plain -."),
    (re.compile(r"[:\[,-]\s*[“‘]"), "curly quotes do not quote anything", "Use straight quotes."),
)


def _syntax_problem(error: yaml.MarkedYAMLError, text: str, file: str) -> Problem:
    lines = text.split("\n")
    marks = [min(mark.line, len(lines) - 1) for mark in (error.problem_mark, error.context_mark) if mark]
    if "nesting depth" in (error.problem or ""):  # The parser reads ahead, and has a higher limit of its own.
        return Problem(file, marks[0] + 1, *_TOO_DEEP)
    for number in marks:
        for pattern, cause, suggestion in _USUAL_CAUSES:
            if pattern.search(lines[number]):
                return Problem(file, number + 1, cause, suggestion)
    if fence := re.search(r"^```", text, re.MULTILINE):
        return Problem(file, text.count("\n", 0, fence.start()) + 1, *_USUAL_CAUSES[1][1:])
    context = error.context or ""
    if "flow" in context or "quoted" in context:
        suggestion = "Close each quote, { and [. Inside { }, quote any text that holds , [ or ]."
        return Problem(file, marks[-1] + 1, f"not valid YAML: {error.problem}", suggestion)
    number = marks[-1] if "simple key" in context else marks[0]
    suggestion = "Check the indentation, put a space after each colon, and quote text that holds ': '."
    return Problem(file, number + 1, f"not valid YAML: {error.problem}", suggestion)
