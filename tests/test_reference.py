"""The manual's generated pages, against the code."""

import ast
from datetime import UTC, datetime

import pytest

from gatekit.audit.logs.codes import FIELDS
from gatekit.audit.logs.findings import LogFinding, Occurrence
from manual import limits
from manual.markdown import Undescribed, described, table
from manual.pages import FOLDER, PAGES, render
from manual.schema_words import properties_table


def test_no_generated_page_is_stale():
    stale = [name for name in PAGES if (FOLDER / name).read_text(encoding="utf-8") != render(name)]
    assert stale == [], "Run `make docs`."


def test_a_key_with_no_description_stops_the_page():
    with pytest.raises(Undescribed, match="The key colour of case has no description"):
        properties_table("Key", "case", {"properties": {"colour": {"type": "string"}}})


@pytest.mark.parametrize("source", ["PAGES = 5", 'PAGES = 5\n"""Limit on the pages."""'])
def test_a_limit_must_say_what_happens_past_it(monkeypatch, source):
    monkeypatch.setattr(limits, "parse", lambda module: ast.parse(source))
    with pytest.raises(Undescribed, match="PAGES"):
        render("limits.md")


def test_a_description_stays_text_in_a_table():
    text = described("it", "Ids are <case>:<kind>, as in `a<b`.\n\nGive --out [a|b] * 2.")
    row = r"| Ids are &lt;case>:&lt;kind>, as in `a<b`. Give `--out` \[a\|b\] \* 2. |"
    assert table(["Meaning", "Unused"], [[text, ""]]).splitlines() == ["| Meaning |", "| --- |", row]


def test_every_field_of_a_log_finding_has_a_meaning():
    start = Occurrence(datetime(2026, 1, 1, tzinfo=UTC), by_day=False)
    assert [*LogFinding("C-1", "dig", (), True, start, None, unit="1").as_json()] == [*FIELDS]
