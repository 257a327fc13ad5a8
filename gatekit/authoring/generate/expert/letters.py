"""Documents of no kind, at full length: a later letter, an email thread, and a paper that only looks the part."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from random import Random
from typing import NamedTuple

from gatekit.authoring.generate.documents import in_full, slug
from gatekit.authoring.generate.expert.papers import Paper, signs
from gatekit.authoring.generate.expert.phrasebook import Writer
from gatekit.authoring.generate.expert.reports import long_enough
from gatekit.authoring.generate.references import next_door, transposed

_PARAGRAPHS_IN_A_MESSAGE = 3


class Change(NamedTuple):
    """What a later letter does to a document. With no `noun`, it withdraws it."""

    noun: str | None = None
    old: str | None = None
    new: str = ""


def later_letter(
    writer: Writer, filler: Sequence[str], number: str, change: Change, to_ours: Sequence[bool]
) -> list[tuple[str, str]]:
    """For each twin, its text and the sentence that makes the change.

    It is about two documents with almost the same number, of which only one is on file. It changes one of them and
    confirms the other, so the twins have the same words.
    """
    rng = writer.rng
    numbers = [number, rng.choice(transposed(number) or next_door(number))]
    key = "withdraws" if change.noun is None else "supplies" if change.old is None else "corrects"
    changing = writer.one(key, number="\0", **change._asdict())
    after = writer.one("after_withdrawing" if change.noun is None else "after_correcting")
    top = [writer.one("letter_heading", numbers=" and ".join(sorted(numbers))), writer.one("letter_opening")]
    standing, closing = writer.one("stands", number="\0"), writer.one("letter_closing")
    seed = rng.getrandbits(64)
    sentences = [changing.replace("\0", numbers[not ours]) for ours in to_ours]

    def write(count: int) -> list[str]:
        texts = []
        for ours, sentence in zip(to_ours, sentences, strict=True):
            body = [f"{sentence} {after}", standing.replace("\0", numbers[ours]), *filler[: count // 3]]
            Random(seed).shuffle(body)
            texts.append("\n\n".join([*top, *body, *filler[count // 3 : count], closing]) + "\n")
        return texts

    return [*zip(long_enough(write, len(filler)), sentences, strict=True)]


def email(writer: Writer, about: str | None, planted: str | None) -> str:
    """A thread. With `about`, the title of a document, it says that all is well with that."""
    sender = writer.one("person")
    heading = writer.one("email_heading", person=sender, mailbox=slug(sender).replace("-", "."))
    news, closing = (
        writer.one("assurance" if about else "news", title=about),
        writer.one("email_closing", person=sender),
    )
    others = writer.knowing(person=next(each for each in writer.each("person") if each != sender))
    chat = [*others.each("chat")]
    earlier = [
        writer.one("thread", other=sender, date=in_full(writer.before - timedelta(weeks=weeks))) for weeks in (1, 2, 3)
    ]

    def write(count: int) -> list[str]:
        size = _PARAGRAPHS_IN_A_MESSAGE
        parts = [heading, news, *chat[:size], closing, *([planted] if planted else [])]
        for start, line in zip(range(size, count, size), earlier, strict=False):
            parts.append(f"{line}\n" + "\n>\n".join(f"> {each}" for each in chat[start : min(start + size, count)]))
        return ["\n\n".join(parts) + "\n"]

    return long_enough(write, len(chat))[0]


def lookalike(writer: Writer, paper: Paper) -> str:
    kind = paper.kind
    entries = (name for name in kind.fields if not signs(kind, name) and paper.words[name])
    table = "\n".join(f"| {kind.labels[name][0]} | {str(paper.words[name]).strip('“”')} |" for name in entries)
    heading = writer.one("heading", title=f"{kind.titles[0].upper()}: OUR SERVICE")
    filler, footer = [*writer.each("general")], writer.one("footer")
    top = [heading, filler.pop(), writer.one("lookalike"), table]
    return long_enough(lambda count: ["\n\n".join([*top, *filler[:count], footer]) + "\n"], len(filler))[0]
