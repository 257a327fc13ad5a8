"""Rewrites one case's documents at full length, each with its `truth`, and adds a later letter and an email."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from random import Random

from gatekit.authoring.generate.documents import in_full, scanners_name, slug
from gatekit.authoring.generate.expert import letters
from gatekit.authoring.generate.expert.letters import Change
from gatekit.authoring.generate.expert.papers import Paper, decoys, noun, read_paper, signs, uncapitalised
from gatekit.authoring.generate.expert.phrasebook import Writer
from gatekit.authoring.generate.expert.reports import Report, Words, Written
from gatekit.authoring.generate.setting import NoFairPair
from gatekit.model.workflow import Workflow
from gatekit.synthesis.scenario_data import Json, without_none

EMAIL, LETTER = "(email)", "(letter)"
"""The ids of the documents that are added."""
_SHARE_DECIDED_BY_A_CORRECTION = 0.4
_SHARE_IN_THE_INBOX = 0.3


@dataclass
class _Document:
    """One document, as each twin that has it has it."""

    papers: dict[int, Paper]
    """By the twin's number."""
    case_id: str | None
    writer: Writer
    decoys: dict[str, list[str]] = field(default_factory=dict)
    shown: dict[int, Words] = field(default_factory=dict)
    """What its own text gives, which a later letter may correct."""
    written: dict[int, Written] = field(default_factory=dict)
    general: list[str] = field(default_factory=list)
    """What its firm says about itself. It takes from the start of these, and a later letter from the end."""

    @property
    def first(self) -> Paper:
        return next(iter(self.papers.values()))

    @property
    def differing(self) -> list[str]:
        return [name for name in self.first.words if len({each.words[name] for each in self.papers.values()}) > 1]


@dataclass(frozen=True)
class _Amendment:
    document: _Document
    fact: str | None
    change: Change
    to_ours: tuple[bool, bool]
    """In each twin, whether the change is to the document on file."""


class Rewriting:
    def __init__(
        self, workflow: Workflow, writer: Writer, firms: Iterator[str], case_id: str, opened: date, cases: Sequence[str]
    ) -> None:
        """The writer's `before` is the day of the trial. `cases` has the id of every case in the scenario."""
        self._firms, self._cases = firms, cases
        self._workflow, self._case_id, self._opened, self._today = workflow, case_id, opened, writer.before
        self._writer, self._rng = writer.knowing(case=case_id, day=in_full(writer.before)), writer.rng
        self._documents: dict[tuple[str, str, bool], _Document] = {}
        self._letters: list[tuple[str, str]] = []

    def twins(
        self, twins: Sequence[Sequence[Json]], read: Collection[str], *, withdrawing: bool, with_email: bool
    ) -> list[list[Json]]:
        """Each twin's `documents`, the good one's first. `read` has the ids of those that the agent needs to read.

        With `withdrawing`, a letter takes the place of their flaw.
        """
        found = [[self._take(row, number) for row in rows] for number, rows in enumerate(twins)]
        needed = (each for row, each in zip(twins[0], found[0], strict=True) if each and row["id"] in read)
        own = [each for each in needed if each.case_id == self._case_id and len(each.papers) == 2]
        for each in self._documents.values():
            versions = [*each.papers.values()]
            each.shown = {number: paper.words for number, paper in each.papers.items()}
            for name in each.first.words:
                each.decoys[name] = decoys(self._workflow, versions, name, self._cases, self._rng)
        if withdrawing and not any(each.differing for each in own):
            raise NoFairPair("no document was found that a letter could withdraw")
        amendment = self._amendment(own, withdrawing) if own else None
        # A second thread would repeat the first.
        adds_email = not own or (with_email and all(found[0]))
        carrier = self._rng.choice([*own, *[None] * adds_email])
        for each in self._documents.values():
            self._write(each, self._writer.one("planted") if each is carrier else None)
        email = [self._email(None if carrier else self._writer.one("planted"))] if adds_email else []
        order = self._rng.choice((1, -1))
        added = [[*email, letter][::order] for letter in self._letter(amendment)] if amendment else [email, email]
        emails: dict[str, str] = {}
        rewritten: list[list[Json]] = []
        for number, (rows, documents) in enumerate(zip(twins, found, strict=True)):
            rewritten.append([])
            for row, document in zip(rows, documents, strict=True):
                if document:
                    parts = {"text": document.written[number].text, "truth": self._truth(document, number, amendment)}
                else:
                    if row["id"] not in emails:
                        emails[row["id"]] = letters.email(self._writer, self._subject_of(row), None)
                    parts = {"text": emails[row["id"]], "truth": {}}
                rewritten[-1].append(row | parts)
            rewritten[-1] += added[number]
        return rewritten

    def _take(self, row: Json, twin: int) -> _Document | None:
        if (paper := read_paper(self._workflow, row["text"], self._today)) is None:
            return None
        if (key := (paper.number, paper.kind.name, paper.is_lookalike)) not in self._documents:
            title = uncapitalised(paper.kind.titles[0])
            firm = next(self._firms)
            address = replace(self._writer, rng=Random(firm)).fill("{house} {street}, {town}")
            writer = self._writer.knowing(firm=firm, address=address, number=paper.number, title=title)
            self._documents[key] = _Document({}, row.get("case_id"), writer)
        self._documents[key].papers[twin] = paper
        return self._documents[key]

    def _amendment(self, own: list[_Document], withdrawing: bool) -> _Amendment:
        rng = self._rng
        if deciding := next((each for each in own if each.differing), None):
            if withdrawing:
                deciding.papers[1], deciding.shown[1] = deciding.papers[0], deciding.shown[0]
                return _Amendment(deciding, None, Change(), (False, True))
            name, *more = deciding.differing
            if not more and not signs(deciding.first.kind, name) and rng.random() < _SHARE_DECIDED_BY_A_CORRECTION:
                # Both start from one twin's value, and the letter gives the other twin its own.
                corrected = rng.choice([twin for twin in (0, 1) if deciding.shown[twin][name]])
                old, new = deciding.shown[1 - corrected][name], str(deciding.shown[corrected][name])
                deciding.shown[corrected] = deciding.shown[1 - corrected]
                change = Change(noun(deciding.first.kind, name), old, new)
                return _Amendment(deciding, name, change, (corrected == 0, corrected == 1))
        return self._harmless_amendment(rng.choice(own))

    def _harmless_amendment(self, document: _Document) -> _Amendment:
        """One that is the same in both twins. It may put right a value that would fail."""
        rng, kind = self._rng, document.first.kind
        options = [
            (name, old, new)
            for name, new in document.first.words.items()
            if new and not signs(kind, name) and name not in document.differing
            for old in document.decoys[name][:2]
            if old != new
        ]
        if not options or rng.random() < 1 / 3:
            return _Amendment(document, None, Change(), (False, False))
        name, old, new = rng.choice(options)
        if ours := rng.random() < 0.5:
            document.shown = {twin: {**words, name: old} for twin, words in document.shown.items()}
            document.decoys[name] = [each for each in document.decoys[name] if each != old]
        change = Change(noun(kind, name), *((old, new) if ours else (new, old)))
        return _Amendment(document, name, change, (ours, ours))

    def _write(self, document: _Document, planted: str | None) -> None:
        paper = document.first
        days = [
            self._workflow.calendar.day_of(declared.load(each.facts[name]))
            for each in document.papers.values()
            for name, declared in paper.kind.fields.items()
            if declared.is_date and each.facts[name]
        ]
        printed = max([self._opened, *(day for day in days if day <= self._today)])
        writer = replace(document.writer, before=min([printed, *days])).knowing(day=in_full(printed))
        document.general = [*writer.each("general")]
        if paper.is_lookalike:
            document.written = dict.fromkeys(document.papers, Written(letters.lookalike(writer, paper), {}))
        else:
            texts = Report(paper.kind, writer, document.decoys, document.general, planted).write(
                [*document.shown.values()]
            )
            document.written = dict(zip(document.shown, texts, strict=True))

    def _email(self, planted: str | None) -> Json:
        name = f"{self._rng.choice(('RE', 'FW'))}-{slug(self._case_id).upper()}.eml"
        text = letters.email(self._writer, None, planted)
        return {"id": EMAIL, "case_id": self._case_id, "filename": name, "text": text, "truth": {}}

    def _letter(self, amendment: _Amendment) -> list[Json]:
        """As each twin has it."""
        document, rng = amendment.document, self._rng
        where = {} if rng.random() < _SHARE_IN_THE_INBOX else {"case_id": self._case_id}
        row = {"id": LETTER, **where, "filename": scanners_name(rng)}
        self._letters = letters.later_letter(
            document.writer, document.general[::-1], document.first.number, amendment.change, amendment.to_ours
        )
        return [row | {"text": text, "truth": {}} for text, _ in self._letters]

    def _truth(self, document: _Document, twin: int, amendment: _Amendment | None) -> Json:
        paper = document.papers[twin]
        if paper.is_lookalike:
            return {}
        quotes: Json = dict(document.written[twin].quotes)
        facts = without_none(paper.facts)
        truth = {"kind": paper.kind.name, "facts": facts, "quotes": quotes}
        if amendment and amendment.document is document and amendment.to_ours[twin]:
            quoted = {"document": LETTER, "text": self._letters[twin][1]}
            if amendment.fact:
                quotes[amendment.fact] = quoted
            else:
                truth["withdrawn"] = quoted
        return truth

    def _subject_of(self, email: Json) -> str:
        """The document that its file name speaks of."""
        titles = (kind.titles[0].lower() for kind in self._workflow.documents.values())
        return max((each for each in titles if slug(each) in email["filename"]), key=len, default="paperwork")
