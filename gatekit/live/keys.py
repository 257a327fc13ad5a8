"""Idempotency keys: a call that is repeated with its key happens once."""

from __future__ import annotations

import hashlib
import itertools
import json
from collections.abc import Callable

from gatekit.core.arguments import as_name, snapshot
from gatekit.core.events import Reply, refused
from gatekit.live.filing import Filing
from gatekit.live.storage.journal import Entry, key_mark
from gatekit.model.expressions import Actor
from gatekit.model.problems import quote

KEY_CHARACTERS = 255
"""Limit on the characters in an idempotency key. The call is an `invalid_call`."""


def invalid(message: str) -> Reply:
    return refused("invalid_call", message)


def refuse_bad_key(key: object) -> Reply | None:
    if key is None or (isinstance(key, str) and key.strip() and len(key) <= KEY_CHARACTERS and key.isprintable()):
        return None
    return invalid(f"{quote(key)} is not a key. A key is text of 1 to {KEY_CHARACTERS} visible characters.")


def refuse_other_call(first: Entry, actor: Actor, tool: object, args: object) -> Reply | None:
    """A key stands for one call by one caller."""
    return None if "filing" not in first and _is_same_call(first, actor, tool, args, None) else _already_used(first)


def give_key(key: str, events: list[Entry], filing: Filing) -> None:
    """A refusal keeps only one document's event, so the first event has a fingerprint of them all."""
    events[0]["filing"] = _fingerprint(filing)
    for number, event in enumerate(events, 1):
        event["key"] = _part_of(key, number)


def parts_stored(key: str, marked: Callable[[str], list[Entry]]) -> list[Entry]:
    """The event of each document that was filed with a key."""
    found = (marked(key_mark(_part_of(key, number))) for number in itertools.count(1))
    return [events[-1] for events in itertools.takewhile(bool, found)]


def refuse_other_filing(stored: list[Entry], actor: Actor, filing: Filing) -> Reply | None:
    """A key stands for all the documents, in their order."""
    first, parts = stored[0], filing.parts
    if "filing" in first:
        same = (first["actor"], first["role"], first["filing"]) == (actor.id, actor.role, _fingerprint(filing))
    else:
        # The first release kept no fingerprint, and filed one document at a time until one was refused.
        same = (len(stored) == len(parts) if stored[-1]["ok"] else len(stored) <= len(parts)) and all(
            _is_same_call(event, actor, filing.TOOL, part.args, part.sha256)
            for event, part in zip(stored, parts, strict=False)
        )
    return None if same else _already_used(first)


def _part_of(key: str, number: int) -> str:
    return key if number == 1 else f"{hashlib.sha256(key.encode()).hexdigest()}/{number}"


def _fingerprint(filing: Filing) -> str:
    """Without the text, which a later release may read better from the same bytes."""
    parts = [[snapshot(part.args | {"text": ""})[0], part.sha256] for part in filing.parts]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def _is_same_call(event: Entry, actor: Actor, tool: object, args: object, sha256: str | None) -> bool:
    kept, given = event["args"], snapshot(args)[0]
    if "original" in event:
        if event["original"]["sha256"] != sha256:
            return False
        given["text"] = kept["text"]  # As in a fingerprint, the bytes decide.
    # As text, because Python holds True and 1 to be equal.
    same_args = json.dumps(kept, sort_keys=True) == json.dumps(given, sort_keys=True)
    return same_args and (event["actor"], event["role"], event["tool"]) == (actor.id, actor.role, as_name(tool))


def _already_used(first: Entry) -> Reply:
    """It says nothing of what the other call was."""
    return invalid(f"the key {quote(first['key'])} was used for a different call, or by somebody else. Use a new key.")
