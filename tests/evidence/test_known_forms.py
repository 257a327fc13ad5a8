"""No fact of a generated form is ever wrong, and most are read."""

import shutil

import pytest

from tests.evidence.known_forms import score

SOAK = pytest.mark.soak
NEEDS_LIBREOFFICE = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")


@pytest.mark.parametrize(
    ("writer", "count"),
    [
        ("reportlab", 150),
        ("python-docx", 80),
        pytest.param("reportlab", 600, marks=SOAK),
        pytest.param("python-docx", 300, marks=SOAK),
        pytest.param("libreoffice", 60, marks=[SOAK, NEEDS_LIBREOFFICE]),
    ],
)
def test_a_fact_is_right_or_missing(writer, count):
    counts, wrong = score(writer, range(count))
    assert wrong == []
    assert counts["right"] > 3 * counts["missing"]


@pytest.mark.parametrize(("writer", "count"), [("reportlab", 130), ("python-docx", 30)])
def test_the_text_that_an_agent_is_shown_gives_the_same_facts_or_none(writer, count):
    counts, wrong = score(writer, range(count), from_text=True)
    assert wrong == []
    assert counts["right"] > 15 * counts["missing"]
