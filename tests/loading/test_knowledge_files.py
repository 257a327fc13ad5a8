"""What is said of a bad line in a file of pages."""

import json

import pytest

from gatekit import LoadError
from gatekit.loading.compile.knowledge import read_pages


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "this line is not JSON"),
        ("[]", "this line is not a page"),
        (json.dumps({"id": "x" * 5_000, "text": "A page."}), "'xxx"),
    ],
)
def test_a_bad_line_is_refused_for_its_own_cause(tmp_path, line, cause):
    (path := tmp_path / "pages.jsonl").write_text(line)
    with pytest.raises(LoadError) as raised:
        read_pages(path)
    assert raised.value.problems[0].cause.startswith(cause)
