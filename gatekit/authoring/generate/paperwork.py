"""Turns a pair's documents into PDF and DOCX forms. It needs the `forms` extra."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import PurePosixPath
from random import Random

from reportlab.platypus.doctemplate import LayoutError

from gatekit.authoring.generate.documents import reads_as
from gatekit.evidence.facts import Reading, read_document, reading_of, text_row
from gatekit.evidence.files import documents_in
from gatekit.model.text import text_key
from gatekit.model.workflow import DocumentKind, Workflow
from gatekit.synthesis.forms import Entry, Form, Style
from gatekit.synthesis.forms_docx import write_docx
from gatekit.synthesis.forms_pdf import write_pdf
from gatekit.synthesis.scenario_data import Json

_WRITERS = {".pdf": write_pdf, ".docx": write_docx}
_TRIES_IN_EACH_FORMAT = 6
_MOST_OPTIONS = 5
_JOB = "Job no"
_FOOTNOTE = "Note 1: figure as recorded at the time."
# What `documents.write` lays out. A letter does not match.
_LAID_OUT = re.compile(
    rf"(?:(?P<letterhead>.+)\n)?(?P<title>.+)\n{_JOB}\. (?P<job>\w+)\n(?P<body>(?:.*\n)*)[- ]+\n(?P<footer>.+)\n"
)


@dataclass(frozen=True)
class _Paper:
    """A document that is still text."""

    text: str
    job: str
    form: Form
    reading: Reading


class Paperwork:
    def __init__(self, workflow: Workflow) -> None:
        self.files: dict[str, bytes] = {}
        """Each form so far, by its path in the suite."""
        self.pairs_kept_as_text = 0
        self._workflow = workflow
        labels = {label for kind in workflow.documents.values() for each in kind.labels.values() for label in each}
        label = "|".join(map(re.escape, sorted(labels, key=lambda each: (-len(each), each))))
        self._entry = re.compile(rf"(?:^(?:\| )?| {{8}})({label})(?::| \||  |$)(.*?)(?= {{8}}(?:{label}):|\|?$)", re.M)

    def as_forms(self, twins: dict[str, Json], rng: Random) -> dict[str, Json]:
        """The twins, by id, with files in place of texts. If any form reads differently, both stay as text."""
        today = date.fromisoformat(next(iter(twins.values()))["now"][:10])
        rows = [row for data in twins.values() for row in data.get("documents", ())]
        papers = [(row, paper) for row in rows if (paper := self._paper(row["text"], today))]
        made: dict[str, tuple[str, bytes]] = {}
        for group in _groups(papers):
            alike = list({paper.text: paper for _, paper in group}.values())
            if not (written := self._write(alike, PurePosixPath(group[0][0]["filename"]).suffix, today, rng)):
                self.pairs_kept_as_text += 1
                return twins
            made |= written
        return {
            name: data | {"documents": [self._filed(name, row, made) for row in data["documents"]]}
            if "documents" in data
            else data
            for name, data in twins.items()
        }

    def _filed(self, scenario: str, row: Json, made: dict[str, tuple[str, bytes]]) -> Json:
        if row["text"] not in made:
            return row
        suffix, data = made[row["text"]]
        path = f"files/{scenario}/{row['id']}{suffix}"
        self.files[path] = data
        kept = {key: value for key, value in row.items() if key != "text"}
        return kept | {"filename": row["filename"].rsplit(".", 1)[0] + suffix, "file": path}

    def _paper(self, text: str, today: date) -> _Paper | None:
        if not (parts := _LAID_OUT.fullmatch(text)):
            return None
        entries = tuple(Entry(label, value.strip(" _") or None) for label, value in self._entry.findall(parts["body"]))
        form = Form(parts["title"], entries, letterhead=parts["letterhead"] or "", footer=parts["footer"])
        return _Paper(text, parts["job"], form, reading_of(self._workflow, text_row(self._workflow, text, today)))

    def _write(
        self, papers: Sequence[_Paper], suffix: str, today: date, rng: Random
    ) -> dict[str, tuple[str, bytes]] | None:
        """Each text's suffix and bytes, all in one style. The format that the file name claims is tried first."""
        for each in sorted(_WRITERS, key=lambda each: each != suffix):
            for _ in range(_TRIES_IN_EACH_FORMAT):
                try:
                    files = [_WRITERS[each](form) for form in _forms(self._workflow, papers, rng)]
                except (ValueError, KeyError, LayoutError):  # A character or a length that this style cannot take.
                    continue
                if self._read_as_before(papers, files, each, today):
                    return {paper.text: (each, data) for paper, data in zip(papers, files, strict=True)}
        return None

    def _read_as_before(self, papers: Sequence[_Paper], files: Sequence[bytes], suffix: str, today: date) -> bool:
        prints = set()
        for paper, data in zip(papers, files, strict=True):
            (document,) = documents_in(f"form{suffix}", data, ocr=False)
            # The engine judges the pages, but an agent is shown only their text. Both must give the facts.
            rows = read_document(self._workflow, document, today), text_row(self._workflow, document.text, today)
            filed, shown = (reading_of(self._workflow, row) for row in rows)
            kind, facts = paper.reading.kind, paper.reading.facts
            if filed.unread or not (reads_as(filed, kind, facts) and reads_as(shown, kind, facts)):
                return False
            prints.add((paper.reading.fingerprint, filed.fingerprint))
        # `evidence.count` must find as many different documents as it did.
        return len(prints) == len(dict(prints)) == len({after for _, after in prints})


def _groups(papers: Sequence[tuple[Json, _Paper]]) -> list[list[tuple[Json, _Paper]]]:
    """Those that must look alike: one document in both twins, and copies of one document."""
    groups: list[list[tuple[Json, _Paper]]] = []
    for row, paper in papers:
        joined = [group for group in groups if any(r["id"] == row["id"] or p.job == paper.job for r, p in group)]
        groups = [group for group in groups if group not in joined]
        groups.append([*(each for group in joined for each in group), (row, paper)])
    return groups


def _forms(workflow: Workflow, papers: Sequence[_Paper], rng: Random) -> list[Form]:
    """The papers in one style, with the same options and footnote marks, so that only their values differ."""
    style = replace(Style.drawn_by(rng), named_fields=True, struck_slashes=True)
    options, marked, signatures = dict[str, tuple[str, ...]](), set[str](), set[str]()
    kind = next((paper.reading.kind for paper in papers if paper.reading.kind), None)
    for name, declared in kind.fields.items() if kind else ():
        assert kind is not None
        labels = kind.labels[name]
        values = [entry.value for paper in papers for entry in paper.form.entries if entry.label in labels]
        if declared.signs or any("sign" in text_key(each) for each in labels):
            signatures.update(labels)
        elif declared.name in ("integer", "number", "quantity"):
            if rng.random() < 0.5 and all(re.fullmatch(r"[\d,.]+( .+)?", value or "") for value in values):
                marked.update(labels)
        elif offered := _options(workflow, kind, name, papers):
            options |= dict.fromkeys(labels, tuple(rng.sample(offered, len(offered))))

    def styled(entry: Entry) -> Entry:
        if style.choice != "written" and (offered := options.get(entry.label)):
            chosen = next((each for each in offered if text_key(each) == text_key(entry.value or "")), None)
            return Entry(entry.label, chosen, offered)
        return replace(entry, footnote="1" * (entry.label in marked))

    forms = []
    for paper in papers:
        entries = [styled(entry) for entry in paper.form.entries]
        # Next to the signature, its heading could be taken for the name that a blank one lacks.
        place = next((n + 1 for n, entry in enumerate(entries) if entry.label in signatures), 0)
        entries.insert(place, Entry(_JOB, paper.job))
        footer = f"{_FOOTNOTE} {paper.form.footer}" if marked else paper.form.footer
        forms.append(replace(paper.form, entries=tuple(entries), style=style, footer=footer))
    return forms


def _options(workflow: Workflow, kind: DocumentKind, name: str, papers: Sequence[_Paper]) -> list[str]:
    """What a form would offer for a field that takes one of a few words. Empty for any other field."""
    declared = kind.fields[name]
    if declared.name == "boolean":
        return ["Yes", "No"]
    if declared.name != "text":
        return []
    needs = (each.evidence for each in workflow.conditions.values() if each.evidence and each.evidence.document is kind)
    checks = "\n".join(check.that.text for evidence in needs for check in evidence.checks)
    compared = re.findall(rf"""\bdoc\.{re.escape(name)} +(?:[=!]=|(?:not )?in) +(\[[^]]*]|'[^']*'|"[^"]*")""", checks)
    named = [word for each in compared for _, word in re.findall(r"""(['"])(.+?)\1""", each)]
    if not named and not declared.one_of:
        return []
    held = [paper.reading.facts[name] for paper in papers if paper.reading.kind is kind]
    words = declared.one_of or [*filter(None, held), *named, *declared.examples]
    offered = sorted({text_key(word): word[:1].upper() + word[1:] for word in words if word}.values())
    return offered if 1 < len(offered) <= _MOST_OPTIONS else []
