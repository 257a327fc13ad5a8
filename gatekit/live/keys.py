"""Idempotency keys: a call that is repeated with its key happens once."""

from __future__ import annotations

import hashlib
import json

from gatekit.core.arguments import as_name, snapshot
from gatekit.core.events import Reply
from gatekit.live.storage.journal import Entry
from gatekit.model.expressions import Actor
from gatekit.model.problems import quote

KEY_CHARACTERS = 255


def invalid(message: str) -> Reply:
    return {"ok": False, "error": {"code": "invalid_call", "message": message}}


def refuse_bad_key(key: object) -> Reply | None:
    if key is None or (isinstance(key, str) and key.strip() and len(key) <= KEY_CHARACTERS and key.isprintable()):
        return None
    return invalid(f"{quote(key)} is not a key. A key is text of 1 to {KEY_CHARACTERS} visible characters.")


def part_of(key: str, number: int) -> str:
    """The key for one of several calls that were asked for at once."""
    return key if number == 1 else f"{hashlib.sha256(key.encode()).hexdigest()}/{number}"


def refuse_other_call(first: Entry, actor: Actor, tool: object, args: object, sha256: str | None) -> Reply | None:
    """A key stands for one call by one caller. The refusal says nothing of what that call was."""
    filed = first.get("original", {}).get("sha256", sha256)
    stored = [first["actor"], first["role"], first["tool"], first["args"], filed]
    given = [actor.id, actor.role, as_name(tool), snapshot(args)[0], sha256]
    # As text, because Python holds True and 1 to be equal.
    if json.dumps(stored, sort_keys=True) == json.dumps(given, sort_keys=True):
        return None
    return invalid(f"the key {quote(first['key'])} was used for a different call, or by somebody else. Use a new key.")
