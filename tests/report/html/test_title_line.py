"""For a document of the wrong kind, the deciding line is the one that says what it is."""

import pytest

from gatekit.report.html.passages import title_line
from tests.support import shipped

KINDS = shipped("water-main").documents
LETTERHEAD = "DUNLIN PARTNERSHIP\n44 Wharf Street\n\n"


@pytest.mark.parametrize(
    ("text", "kind", "line"),
    [
        (f"{LETTERHEAD}WATER SAMPLE REPORT: OUR SERVICE\nAsk us about a water sample report today.", None, 4),
        ("Dunlin Partnership\nQuotation for: Water sample report\nJob no. K1", None, 2),
        (f"{LETTERHEAD}INVOICE\nTotal: 40", None, 4),
        ("Road Opening Permit Services Ltd\nRoad opening permit", "road_permit", 2),
        ("From: a@example.com\nSubject: Hello\n\nThe water sample report is fine.", None, 2),
        ("They rang.", None, 1),
    ],
)
def test_it_is_not_the_letterhead(text, kind, line):
    assert title_line({"text": text}, KINDS.get(kind), KINDS["sample_report"]) == [line]
