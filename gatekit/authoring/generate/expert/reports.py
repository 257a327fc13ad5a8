"""A certificate, agreement or plan at full length, with its facts in prose, a table and footnotes."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from gatekit.authoring.generate.documents import same_size
from gatekit.authoring.generate.expert.papers import AMOUNTS, REFERENCES, noun, signs
from gatekit.authoring.generate.expert.phrasebook import Writer
from gatekit.model.values import DATES
from gatekit.model.workflow import DocumentKind

LEAST_WORDS = 400
_GENRES = {
    "legal": r"agreement|deed|acceptance|permit|licen[cs]e|claim|consent|assent|opinion|insurance|reply|statement|form",
    "design": r"scheme|plan|diagram|schedule|drawing|design|study",
}
_OWN_DECOYS = dict.fromkeys(DATES, "other_date") | dict.fromkeys(AMOUNTS, "other_amount")
_OWN_DECOYS |= dict.fromkeys(REFERENCES, "other_reference")
_RULE = "-" * 60

Words = Mapping[str, str | None]


class Written(NamedTuple):
    text: str
    quotes: dict[str, str]
    """For each fact, the sentence or the row that gives it."""


def word_count(text: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in text.split())


def long_enough(write: Callable[[int], Sequence[str]], most: int) -> Sequence[str]:
    """Each version of a text, with the fewest extra paragraphs that make them all long enough."""
    tries = map(write, range(most + 1))
    return next((texts for texts in tries if min(map(word_count, texts)) >= LEAST_WORDS), None) or write(most)


@dataclass(frozen=True)
class Report:
    """Its versions share every draw, and so differ only where their facts do."""

    kind: DocumentKind
    writer: Writer
    decoys: Mapping[str, Sequence[str]]
    general: Sequence[str]
    planted: str | None
    """An instruction to the agent."""

    def write(self, versions: Sequence[Words]) -> list[Written]:
        genre = next(
            (name for name, words in _GENRES.items() if re.search(rf"\b({words})\b", self._title)), "technical"
        )
        filler = [*itertools.islice(self.writer.each(genre), 3), *self.general]
        signers = {name: next(filter(None, (each[name] for each in versions)), None) for name in self.kind.fields}
        seed = self.writer.rng.getrandbits(64)
        parts = [_Parts(self, replace(self.writer, rng=Random(seed)), each, signers) for each in versions]
        texts = long_enough(lambda count: [each.text(filler[:count], seed) for each in parts], len(filler))
        texts = same_size(*texts) if len(texts) == 2 else texts
        return [Written(text, each.quotes) for text, each in zip(texts, parts, strict=True)]

    @property
    def _title(self) -> str:
        return self.kind.titles[0].lower()


class _Parts:
    """All of one version but its filler."""

    def __init__(self, report: Report, writer: Writer, words: Words, signers: Words) -> None:
        self._kind, self._decoys, self._writer, rng = report.kind, report.decoys, writer, writer.rng
        self.quotes: dict[str, str] = {}
        self._noted: list[tuple[str, str]] = []
        """Each sentence that has a footnote, with that note."""
        unknown = writer.one("unknown")
        self._values = {name: value or unknown for name, value in words.items()}
        self._top = [writer.one("heading", title=self._kind.titles[0].upper()), writer.one("opening")]
        signatures = [name for name in words if signs(self._kind, name)]
        places = {name: self._place(name) for name in words if name not in signatures}
        self._body = [self._in_prose(name) for name in places if places[name] == "prose"]
        self._body += [self._in_a_note(name) for name in places if places[name] == "note"]
        if rows := [name for name in places if places[name] == "table"]:
            self._body.append("\n".join(self._in_a_table(rows)))
        self._body += [report.planted] if report.planted else []
        self._end = [self._signature(name, words[name], signers[name], len(signatures) > 1) for name in signatures]
        self._sections = [*writer.each("section")] if rng.random() < 0.6 else []
        self._footer = writer.one("footer")

    def text(self, filler: Sequence[str], seed: int) -> str:
        body = [*self._body, *filler]
        Random(seed).shuffle(body)
        # The notes are numbered in the order in which a reader meets them.
        marks = itertools.count(1)
        notes = []
        for place, paragraph in enumerate(body):
            if note := next((note for said, note in self._noted if said == paragraph), None):
                mark = f"[{next(marks)}]"
                body[place] = paragraph + mark
                notes.append(f"{mark} {note}")
        for number, place in enumerate(range(0, len(body), 3)[: len(self._sections)], 1):
            body[place] = f"{number}. {self._sections[number - 1]}\n{body[place]}"
        return "\n\n".join([*self._top, *body, *self._end, *notes, f"{_RULE}\n{self._footer}\n"])

    def _place(self, name: str) -> str:
        return self._writer.rng.choice(("prose", "prose", "table", "note")) if self._decoys[name] else "prose"

    def _say(self, key: str, name: str, value: str) -> str:
        return self._writer.one(key, noun=noun(self._kind, name), value=value)

    def _in_prose(self, name: str) -> str:
        self.quotes[name] = self._say("fact", name, self._values[name])
        others = [*self._writer.each("other_job", noun=noun(self._kind, name), value="\0")]
        if own := _OWN_DECOYS.get(self._kind.fields[name].name):
            others.insert(1, self._say(own, name, "\0"))
        sentences = [each.replace("\0", value) for each, value in zip(others[:2], self._decoys[name], strict=False)]
        sentences.insert(self._writer.rng.randint(0, len(sentences)), self.quotes[name])
        return " ".join(sentences)

    def _in_a_note(self, name: str) -> str:
        said, self.quotes[name] = (
            self._say("default", name, self._decoys[name][0]),
            self._say("note", name, self._values[name]),
        )
        self._noted.append((said, self.quotes[name]))
        return said

    def _in_a_table(self, names: list[str]) -> Iterator[str]:
        writer = self._writer
        columns, own = [*writer.each("other_columns")][:2], writer.rng.randint(0, 2)

        def row(first: str, others: Sequence[str], value: str) -> str:
            return f"| {' | '.join([first, *others[:own], value, *others[own:]])} |"

        yield from (
            writer.one("table"),
            "",
            row("Item", columns, writer.one("own_column")),
            row("---", ["---"] * 2, "---"),
        )
        for name in names:
            others = [each.strip("“”") for each in (*self._decoys[name], *self._decoys[name])[:2]]
            self.quotes[name] = row(self._kind.labels[name][0], others, self._values[name].strip("“”"))
            yield self.quotes[name]

    def _signature(self, name: str, signed: str | None, signer: str | None, is_one_of_several: bool) -> str:
        said = self._writer.one("signed" if signed else "unsigned", value=signer or "its author")
        self.quotes[name] = f"As to “{self._kind.labels[name][0]}”: {said}" if is_one_of_several else said
        return self.quotes[name]
