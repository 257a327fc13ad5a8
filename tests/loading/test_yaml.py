import json

import pytest
import yaml

import gatekit
from gatekit.loading import yaml_reader
from gatekit.loading.source import Source
from gatekit.model import limits
from tests.support import WORKFLOWS, shipped

TEXT = (WORKFLOWS / "new-connection.yaml").read_text(encoding="utf-8")
ACCENTED = TEXT.replace("New commercial", "Café – £5")


@pytest.fixture(params=[yaml.CSafeLoader, yaml_reader._PureParser], ids=["libyaml", "pure Python"])
def read(request, monkeypatch):
    monkeypatch.setattr(yaml_reader, "_PARSER", request.param)
    return lambda text: yaml_reader.read_yaml(text, "f.yaml")[0]


def load(tmp_path, data):
    (tmp_path / "w.yaml").write_bytes(data)
    return gatekit.load_workflow(tmp_path / "w.yaml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_a_file_saved_on_windows_means_the_same(tmp_path, encoding):
    workflow = load(tmp_path, ACCENTED.replace("\n", "\r\n").encode(encoding))
    assert workflow.title == "Café – £5 connection"
    assert workflow.digest == load(tmp_path, ACCENTED.encode()).digest


@pytest.mark.parametrize(
    "pasted",
    [
        f"```yaml\n{TEXT}```\n",
        f"\n~~~\n{TEXT}~~~",
        TEXT.replace("  ", "\u00a0\u00a0"),
        TEXT.replace(": ", ":\u00a0").replace("- ", "-\u00a0"),
        f"---\n{TEXT}...\n",
    ],
    ids=["fence", "tildes", "indented with hard spaces", "hard spaces after marks", "document markers"],
)
def test_what_pasting_adds_is_undone(tmp_path, pasted):
    assert load(tmp_path, pasted.encode()).digest == shipped("new-connection").digest


def test_a_fence_among_prose_is_named(tmp_path):
    with pytest.raises(gatekit.LoadError, match=r":3: a Markdown code fence"):
        load(tmp_path, f"Here it is:\n\n```yaml\n{TEXT}```\nEnjoy!".encode())


def test_binary_is_named(tmp_path):
    with pytest.raises(gatekit.LoadError, match="not text"):
        load(tmp_path, b"PK\x03\x04" + bytes(range(256)))


def test_scalars_stay_as_written(read):
    assert read("{no: on, 012: 12:30, d: 2026-06-22, f: 1.10, q: 'null', n: ~, t: a\u00a0b}") == {
        "no": "on", "012": "12:30", "d": "2026-06-22", "f": "1.10", "q": "null", "n": None, "t": "a\u00a0b",
    }  # fmt: skip


def test_anchors_and_merges_work(read):
    assert read("a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}\nc: *x")["b"] == {"p": "1", "q": "3"}


def test_json_with_tabs_and_escaped_emoji_is_read(tmp_path):
    data = {"text": "ok 👍", "path": "c:\\ud83d"}
    assert Source(json.dumps(data, indent="\t"), tmp_path / "calls.json").data == data


def chain(link, length):
    return "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} {link.replace('@', f'*a{n - 1}')}\n" for n in range(1, length))


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("[" * 500_000, "deeper than the limit of 64"),
        (chain("[@]", 100), "deeper than the limit of 64"),
        (chain("[@, @, @, @, @, @, @, @, @]", 30), "limit of 200,000 values"),
        (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 100}]", "8,000,000 characters"),
        ("a: &a [*a]", "names no anchor"),
    ],
    ids=["nesting", "nesting by aliases", "laughs", "long laughs", "a loop"],
)
def test_yaml_past_a_limit_is_refused(read, text, says):
    with pytest.raises(gatekit.LoadError, match=says):
        read(text)


def test_an_oversized_file_is_refused(tmp_path):
    with pytest.raises(gatekit.LoadError, match="larger than the limit of 2,000,000 bytes"):
        load(tmp_path, b"#" * (limits.YAML_BYTES + 1))


def test_the_digest_that_databases_store_does_not_change():
    assert shipped("new-connection").digest == "39cddc32ab6c141f147f4445e1b8b06d35036b4dd187ee66b0426c03c58a957b"


@pytest.mark.parametrize("escape", [r"\ud800", r"\U00110000", r"\UFFFFFFFF"])
def test_an_escape_that_is_no_character_is_refused_on_its_line(read, escape):
    with pytest.raises(gatekit.LoadError, match=r"f\.yaml:2: .*escape"):
        read(f'a: b\nc: "{escape}"')


@pytest.mark.parametrize("written", ["! case.exempt", "!case.exempt", "! (case.exempt)"])
def test_a_negation_that_yaml_would_drop_as_a_tag_is_refused(read, written):
    with pytest.raises(gatekit.LoadError, match="Write 'not'"):
        read(f"applies_if: {written}")
