"""Clocks, units and linked cases on the command line."""

import json
from datetime import UTC, datetime
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest

from gatekit.report.exports.json_schemas import json_schema
from tests.core.estate import Estate, written
from tests.live.test_commands import gatekit  # noqa: F401

CHIEF = "--actor cy --role chief"


@pytest.fixture
def run(gatekit):  # noqa: F811
    Path("w.yaml").write_text(json.dumps(written()))
    return gatekit


def test_lists_filters_and_the_journal(run):
    opened = run(f"call w.yaml open_case case_id=A fields.plots=1 fields.plots=2 fields.received=2020-01-06 {CHIEF}")
    assert "plots: 1, 2" in opened
    assert run(f"call w.yaml open_case case_id=B 'fields.plots=[\"x\"]' {CHIEF} --json")["result"]["fields"][
        "plots"
    ] == ["x"]
    assert "fields.plots=TEXT..." in run(f"call w.yaml open_case case_id=C {CHIEF}", 1)

    def listed(flags):
        return [case["id"] for case in run(f"cases {flags} --json")]

    assert [listed(flags) for flags in ("--overdue", "--due 0", "--due 40")] == [["A"], ["A"], ["A", "B"]]
    assert "quote overdue, due 2020-01-27" in run("cases --overdue")
    run(f"call w.yaml set_case case_id=A status=waiting {CHIEF}")
    assert listed("--overdue") == ["A"]
    run(f"call w.yaml set_case case_id=A status=approved {CHIEF}")
    assert listed("--overdue") == []
    run(f"call w.yaml drop_unit case_id=A field=plots unit=2 note=Gone {CHIEF}")
    journal = run("journal A")
    for words in ("clock quote paused", "clock quote stopped, clock life started", "plots removed 2"):
        assert words in journal
    assert "#" not in journal


def test_a_site_of_500_is_shown_in_a_page(run):
    estate = Estate("gatekit.db").on("2020-01-06")
    estate.open("F").open("E", plots=map(str, range(1, 501)), feed="F")
    estate.set("E:wiring:7", "waived")
    estate.engine.close()
    shown = run("show E")
    assert len(shown) < 2_500
    assert "E:wiring:* open plots 1 to 6, 8 to 500 (499)" in shown
    assert "F The linked case is submitted, not approved." in shown
    assert "quote E overdue started 2020-01-06, due 2020-01-27" in shown
    assert [row["id"] for row in run("show E --unit 7 --json")["conditions"]] == ["E:wiring:7"]
    assert "E:wiring:8 It is open." in run("show E --unit plots=8")
    assert "E has no '501' in plots" in run("show E --unit 501", 2)


def test_an_empty_link_among_alternatives_is_not_called_a_want_of_approval(run):
    estate = Estate("gatekit.db", actions__lay__requires=[{"any_of": [{"case": "feed", "needs": ["main"]}]}])
    estate.clock.now = datetime.now(UTC)
    estate.open("F", "approved").engine.close()
    assert "F:lay is blocked by F It needs a linked case, and it has none." in run("show F")


@pytest.mark.parametrize("form", ["mermaid", "dot", "svg"])
def test_the_graph_has_links_units_clocks_and_evidence(run, form):
    drawn = run(f"graph w.yaml --format {form}")
    if form == "svg":
        drawn = " ".join(ElementTree.fromstring(drawn).itertext())
    for words in ("on the case in feed", "main (feed)", "for each plot", "same plot", "every plot", "evidence"):
        assert words in drawn
    for words in ("clock review", "weeks(8)", "to deemed", "to lapsed"):
        assert words in drawn
    assert "quote pauses" in run(f"graph w.yaml --lifecycles --format {form}")


def test_the_schema_accepts_the_keys():
    jsonschema.validate(written(), json_schema("workflow"))
