"""Transcripts as lines that name their speaker, whichever program logged them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gatekit.authoring.draft.material import Line, Material, Text, content_of, joined, read_documents
from gatekit.evidence.files import storable
from gatekit.loading.files import decode
from gatekit.model.problems import Fault, LoadError, Problem, listed, quote
from gatekit.model.values import as_list

_MESSAGES = ("messages", "conversations", "conversation", "turns", "transcript", "utterances", "dialogue", "data")
_SPEAKER = ("role", "from", "speaker", "author", "sender", "name")
_WORDS = ("content", "value", "text", "message", "utterance", "body")
_CALLS = ("tool_calls", "function_call")
_CONVERSATION = ("conversation_id", "session_id", "dialogue_id", "thread_id", "chat_id")
_CALL_TYPES = ("tool_use", "server_tool_use", "function_call", "function")
_RESULT_TYPES = ("tool_result", "function_call_output")
_THOUGHTS = ("thinking", "redacted_thinking", "reasoning")
_SHAPES = (
    f"A message has a speaker ({listed(_SPEAKER[:3], 'or')}) and words ({listed(_WORDS[:3], 'or')}). "
    "Give a list of them, alone or under 'messages', or save the transcript as plain text."
)

# Plain text often starts with a bracket too, as in [10:02] Officer.
_STARTS_AS_JSON = re.compile(r'[\s\[]*\{\s*"')
_SPACE = re.compile(r"\s*")
_LITTER = ("thumbs.db", "desktop.ini")


def read_transcripts(path: Path) -> Material:
    """Reads a file, or every file below a folder. Raises `LoadError`, naming each that cannot be read."""
    names = {path: path.name}
    if path.is_dir():
        found = {each: each.relative_to(path) for each in sorted(path.rglob("*")) if each.is_file()}
        names = {each: name.as_posix() for each, name in found.items() if not any(map(_is_hidden, name.parts))}
    if not names:
        raise LoadError.of(path, "the folder has no files", "Put transcripts in it, as text, JSON or JSONL.")
    parts: list[Material] = []
    problems: list[Problem] = []
    for file, name in names.items():
        try:
            parts.append(_read(file, storable(name)))
        except LoadError as error:
            problems += error.problems
    if problems:
        raise LoadError(problems)
    return joined(path, parts)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _LITTER


def _read(path: Path, name: str) -> Material:
    data = content_of(path)
    is_named_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    if not is_named_json and not _STARTS_AS_JSON.match(data[:200].replace(b"\0", b"").decode("ascii", "ignore")):
        return read_documents(path, name, data)
    try:
        conversations = [*_conversations([*_json_values(decode(data, path), path)])]
        titles = [f"{name}, conversation {n + 1}" if conversations[1:] else name for n in range(len(conversations))]
        texts = [Text(title, [*_lines(each, title)]) for title, each in zip(titles, conversations, strict=True)]
    except Fault as fault:
        raise LoadError.of(path, fault.cause, fault.suggestion) from None
    except RecursionError:
        raise LoadError.of(path, "the JSON is nested too deeply", _SHAPES) from None
    if not any(text.lines for text in texts):
        raise LoadError.of(path, "the file has no messages", _SHAPES)
    return Material([text for text in texts if text.lines])


def _json_values(text: str, path: Path) -> Iterator[Any]:
    """One value for JSON, and one a line for JSONL."""
    decoder, at = json.JSONDecoder(strict=False), 0
    while space := _SPACE.match(text, at):
        if space.end() == len(text):
            return
        try:
            value, at = decoder.raw_decode(text, space.end())
        except ValueError as error:
            cause, line = f"not valid JSON: {getattr(error, 'msg', error)}", getattr(error, "lineno", None)
            raise LoadError.of(path, cause, "Mend it, or export the transcript again.", line) from None
        yield value


def _get(row: Any, keys: tuple[str, ...]) -> Any:
    """The value of the first of these keys that has one."""
    values = {key.lower(): value for key, value in row.items()} if isinstance(row, dict) else {}
    return next((values[key] for key in keys if values.get(key) is not None), None)


def _conversations(items: list[Any]) -> Iterator[list[Any]]:
    """Each item is a conversation, a list of them, or a message. Loose messages are grouped by their id, if any."""
    loose: dict[str, list[Any]] = {}
    for item in items:
        inner = item if isinstance(item, list) else _get(item, _MESSAGES)
        if isinstance(inner, list):
            system = [{"role": "system", "content": words}] if (words := _get(item, ("system",))) else []
            yield from _conversations([*system, *inner])
        elif isinstance(inner, str) and _get(item, _WORDS) is None:
            yield [inner]
        else:
            loose.setdefault(str(_get(item, _CONVERSATION)), []).append(item)
    yield from loose.values()


def _lines(messages: list[Any], title: str) -> Iterator[Line]:
    for number, message in enumerate(messages, 1):
        said = _said(message)
        if said is None:
            has = f"has the keys {quote([*message])}" if isinstance(message, dict) else f"is {quote(message)}"
            raise Fault(f"entry {number} of {title} is not a message: it {has}", _SHAPES)
        yield from (Line(line.rstrip(), f"message {number}") for line in storable(said).splitlines())


def _said(message: Any) -> str | None:
    if isinstance(message, str):
        return message
    if not isinstance(message, dict):
        return None
    speaker, words, calls = _get(message, _SPEAKER), _get(message, (*_WORDS, "refusal")), _get(message, _CALLS)
    if message.get("type") in (*_CALL_TYPES, *_RESULT_TYPES, *_THOUGHTS):
        return _content(message)
    if speaker is None and isinstance(words, dict):
        return _said(words)
    if speaker is None or not {key.lower() for key in message} & {*_WORDS, *_CALLS}:
        return None
    made = [_call(each) for each in as_list(calls) if each]
    text = "\n".join(filter(None, [_content(words), *made]))
    return text and f"{_get(speaker, _SPEAKER) or speaker}: {text}"


def _content(content: Any) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list):
        return "\n".join(filter(None, map(_content, content)))
    kind = _get(content, ("type",))
    if kind in _THOUGHTS:
        return ""
    if kind in _CALL_TYPES:
        return _call(content)
    if kind in _RESULT_TYPES:
        return f"[{'error' if content.get('is_error') else 'result'}] {_content(_get(content, ('content', 'output')))}"
    if kind is None:
        return json.dumps(content, ensure_ascii=False)
    source = _get(content, ("source",))
    words = _get(source, ("data",)) if _get(source, ("type",)) == "text" else _get(content, ("text", "refusal"))
    return f"[{kind}, not shown]" if words is None else _content(words)


def _call(call: Any) -> str:
    function = _get(call, ("function",)) or call
    arguments = _get(function, ("arguments", "input", "args"))
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments or {}, ensure_ascii=False)
    return f"[calls {_get(function, ('name',)) or function}] {arguments}"
