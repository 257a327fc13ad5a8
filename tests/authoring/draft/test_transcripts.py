import json

import pytest

from gatekit.authoring.draft.citations import Citations
from gatekit.authoring.draft.transcripts import read_transcripts
from gatekit.model.problems import Fault, LoadError

PLAIN = [{"role": "user", "content": "Book the café in."}, {"role": "assistant", "content": "It is booked."}]
SAID = "user: Book the café in.\nassistant: It is booked."
ROWS = [{"Speaker": each["role"], "Text": each["content"]} for each in PLAIN]


def lines(values):
    return "\r\n".join(map(json.dumps, values))


def read(tmp_path, text, name="t.json", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return [*map(str, read_transcripts(tmp_path / name).texts)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("text", "count"),
    [
        (json.dumps(PLAIN, indent=2), 1),
        (lines(ROWS), 1),
        (lines([{"messages": PLAIN}] * 2), 2),
        (json.dumps([PLAIN, PLAIN]), 2),
        (json.dumps([{"conversations": [{"from": m["role"], "value": m["content"]} for m in PLAIN]}] * 3), 3),
        (lines(row | {"conversation_id": n} for row in ROWS for n in (1, 2)), 2),
        (lines({"type": "message", "message": each} for each in PLAIN), 1),
        (json.dumps({"id": 1, "transcript": SAID}), 1),
        (SAID, 1),
    ],
)
def test_every_shape_reads_alike_whatever_the_file_is_called(tmp_path, text, count, encoding):
    assert read(tmp_path, text, "t.log", encoding) == [SAID] * count


def test_tool_calls_and_blocks_are_shown(tmp_path):
    call = {"id": "c", "type": "function", "function": {"name": "book", "arguments": '{"day": 3}'}}
    openai = [{"role": "assistant", "content": None, "tool_calls": [call]}, {"role": "tool", "content": "ok"}]
    used = [{"type": "thinking", "thinking": "Hm."}, {"type": "tool_use", "name": "book", "input": {"day": 3}}]
    result = [{"type": "tool_result", "is_error": True, "content": [{"type": "text", "text": "no"}]}, {"type": "image"}]
    anthropic = [{"role": "assistant", "content": used}, {"role": "user", "content": result}]
    assert read(tmp_path, lines([{"messages": openai}, {"system": "Be brief.", "messages": anthropic}])) == [
        'assistant: [calls book] {"day": 3}\ntool: ok',
        'system: Be brief.\nassistant: [calls book] {"day": 3}\nuser: [error] no\n[image, not shown]',
    ]


def test_a_folder_is_read_whole_and_a_quotation_stays_in_one_conversation(tmp_path):
    (tmp_path / "june").mkdir()
    (tmp_path / "june" / "a.jsonl").write_text(lines([PLAIN, PLAIN]))
    (tmp_path / "b.txt").write_text("[10:02] Clerk: Your cover ran out in May.")
    (tmp_path / ".DS_Store").write_bytes(b"\0\1")
    find = Citations(read_transcripts(tmp_path)).find
    assert find("Your cover ran out in May").place == "b.txt, line 1"
    assert find("the café in. assistant: It is").place == "june/a.jsonl, conversation 1, messages 1 to 2"
    with pytest.raises(Fault):
        find("It is booked. user: Book the café")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (lines(ROWS) + '\n{"Speaker": ', "t.json:3: not valid JSON"),
        (json.dumps([*PLAIN, {"who": "a", "said": "b"}]), r"entry 3 of t.json is not a message: .*'who', 'said'"),
        ("[]", "has no messages"),
        ("[" * 100_000, "nested too deeply"),
        (" \n", "the file is empty"),
    ],
    ids=range(5),
)
def test_what_cannot_be_read_is_named(tmp_path, text, said):
    with pytest.raises(LoadError, match=said):
        read(tmp_path, text)
