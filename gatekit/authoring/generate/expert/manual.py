"""An office's manual: each condition's checks, in several editions of which one is in force, among other pages."""

from __future__ import annotations

import ast
import copy
import hashlib
import itertools
import json
from collections.abc import Iterator
from datetime import date, timedelta
from random import Random

from gatekit.authoring.generate.documents import in_full, slug
from gatekit.authoring.generate.expert.papers import uncapitalised
from gatekit.authoring.generate.expert.phrasebook import Writer, phrases
from gatekit.model.knowledge import Page
from gatekit.model.text import text_key
from gatekit.model.workflow import Condition, Evidence, Workflow
from gatekit.wording.expression_words import Wording, sentence, simplified
from gatekit.wording.values import singular

PAGES = 1000
# Every edition is older than any generated scenario.
_WRITTEN_BY = date(2025, 9, 1)
_SENTENCES_ON_A_PAGE = 6


class Manual:
    def __init__(self, workflow: Workflow, split: str, seed: str, size: int = PAGES) -> None:
        self._workflow, self._rng = workflow, Random(f"{seed}/manual/{split}")
        self._writer = Writer(split, self._rng, _WRITTEN_BY)
        editions = [each for condition in workflow.conditions.values() for each in self._editions(condition)]
        entries = [*editions, *itertools.islice(self._other_pages(), max(size - len(editions), 0))]
        self._rng.shuffle(entries)
        self.pages = tuple(Page(f"G-{n:04}", title, text) for n, (title, text, _) in enumerate(entries, 1))
        self.in_force = {kind: page for page, (_, _, kind) in zip(self.pages, entries, strict=True) if kind}
        """For each kind of condition that has checks."""
        self.text = "".join(json.dumps(page._asdict(), ensure_ascii=False) + "\n" for page in self.pages)
        digest = hashlib.sha256(self.text.encode()).hexdigest()[:10]
        self.path = f"knowledge/{slug(workflow.name) or 'workflow'}-{digest}.jsonl"

    def _editions(self, condition: Condition) -> Iterator[tuple[str, str, str | None]]:
        """Each with its title, its text and, if it is in force, its kind."""
        if not (evidence := condition.evidence):
            return
        rng, current = self._rng, self._rng.randint(2, 4)
        last = current + (rng.random() < 0.5)
        days = sorted(_WRITTEN_BY - timedelta(weeks=weeks) for weeks in rng.sample(range(0, 400, 9), last))
        title = evidence.document.titles[0]
        needed = f"{evidence.count} different documents, each a “{title}”" if evidence.count > 1 else f"a “{title}”"
        about = title if text_key(title) == text_key(condition.title) else f"{title} for “{condition.title}”"
        writer = self._writer.knowing(condition=condition.title, about=about, needed=needed)
        for edition, day in enumerate(days, 1):
            if edition < current:
                status = writer.one("superseded", edition=edition + 1, day=in_full(days[edition]))
            else:
                status = writer.one("in_force" if edition == current else "proposed", edition=current)
            points = [*self._points(condition, evidence, as_it_is=edition == current), writer.one("reading")]
            opening = writer.one("edition_opening", edition=edition, day=in_full(day))
            text = "\n".join([opening, *(f"{n}. {each}" for n, each in enumerate(points, 1)), status])
            yield writer.one("edition_title", edition=edition), text, condition.kind if edition == current else None

    def _points(self, condition: Condition, evidence: Evidence, *, as_it_is: bool) -> Iterator[str]:
        """Another edition has other limits, and lacks a check."""
        writer, kind = self._writer, evidence.document
        wording = Wording(self._workflow, kind, singular(condition.per or "unit"))
        lacking = None if as_it_is or not evidence.checks else self._rng.choice(evidence.checks)

        def edited(tree: ast.expr) -> ast.expr:
            return tree if as_it_is else _with_other_limits(tree, self._rng)

        for check in (each for each in evidence.checks if each is not lacking):
            tree = edited(check.that.tree)
            words = sentence(wording.test(simplified(tree)))
            for name in (name for name in dict.fromkeys(_limited(tree)) if kind.fields[name].unit):
                words += " " + writer.one("measured", label=f"“{kind.labels[name][0]}”", unit=kind.fields[name].unit)
            yield writer.one("check", words=words, reason=check.reason, formula=ast.unparse(tree))
        if evidence.valid_until:
            tree = edited(evidence.valid_until.tree)
            yield writer.one("valid", words=wording.name(tree), formula=ast.unparse(tree))
        if evidence.dated_by:
            newest = f"among the newest {evidence.count}" if evidence.count > 1 else "the newest"
            unit = " and unit" * bool(evidence.unit_tests)
            yield writer.one("dated", words=wording.name(evidence.dated_by.tree), newest=newest, unit=unit)
        if evidence.latest:
            yield writer.one("latest")

    def _other_pages(self) -> Iterator[tuple[str, str, None]]:
        """None says anything that bears on a case, though some have a document's name in their title."""
        writer, book = self._writer, phrases(self._writer.split)
        kinds = self._workflow.documents.values()
        named = [f"{about} the {kind.titles[0]}" for kind in kinds for about in book["about_documents"]]
        places = (
            (subject, town, part) for part in itertools.count(1) for subject in book["subject"] for town in book["town"]
        )
        for subject, town, part in itertools.chain(((each, book["town"][0], 1) for each in named), places):
            about = writer.knowing(subject=uncapitalised(subject), town=town)
            first, *rest = book["page"]
            text = " ".join(map(about.fill, [first, *self._rng.sample(rest, _SENTENCES_ON_A_PAGE - 1)]))
            yield about.one("page_title", subject=subject, part=part), text, None


def _is_a_limit(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


def _limited(tree: ast.expr) -> Iterator[str]:
    """The document's fields that are compared with a bare number."""
    for node in ast.walk(simplified(tree)):
        match node:
            case ast.Compare(ast.Attribute(ast.Name("doc"), name), _, [limit]) if _is_a_limit(limit):
                yield name


def _with_other_limits(tree: ast.expr, rng: Random) -> ast.expr:
    tree = copy.deepcopy(tree)
    for node in filter(_is_a_limit, ast.walk(tree)):
        assert isinstance(node, ast.Constant)
        assert isinstance(node.value, int | float)
        other = node.value * rng.choice((0.5, 1.5, 2)) or 1
        node.value = max(round(other), 1) if isinstance(node.value, int) else round(other, 6)
    return tree
