import random
import textwrap

import pytest
from reportlab.pdfgen.canvas import Canvas

from gatekit.authoring.draft.citations import Citations
from gatekit.authoring.draft.material import read_procedure
from gatekit.authoring.draft.prompts import packaged
from gatekit.model.problems import Fault

SOURCE = """\
Permits
The of\ufb01cer’s “final” inspec-
tion must be site-
specific — and sig\u00ad
ned. Work can't start within 25 days, or below -5 °C, for £1,500.50 or less.
> The pressure shall be < 2.5 bar
> at a non-compliant joint, which is not able to hold.
| Fee | **paid in full**<br>before work starts |
See [the street works register](https://example.org/r) before digging.
施工前必须取得书面许可并通知主管部门。
"""


@pytest.fixture
def citations(tmp_path):
    (tmp_path / "p.txt").write_text(SOURCE, "utf-8")
    return Citations(read_procedure(tmp_path / "p.txt"))


@pytest.mark.parametrize(
    ("quotation", "place"),
    [
        ('the officer\'s "final" inspection must be site-specific - and signed.', "lines 2 to 5"),
        ("final inspec- tion must be site specific", "lines 2 to 4"),
        ("or below −5 °C, for £1,500.50 or less", "line 5"),
        ("shall be <2.5 bar at a non-compliant joint", "lines 6 to 7"),
        ("Fee paid in full before work starts", "line 8"),
        ("See the street works register before digging", "line 9"),
        ("必须取得书面许可并通知", "line 10"),
    ],
)
def test_layout_may_differ(citations, quotation, place):
    assert citations.find(quotation).place == f"p.txt, {place}"


@pytest.mark.parametrize(
    "quotation",
    [
        "Work can start within 25 days",
        "be site-specific and signed. Work can",
        "Work can't start within 2",
        "5 days, or below -5 °C",
        "25 days, or below 5 °C",
        "for $1,500.50 or less. The pressure",
        "below -5 °C, for £1,500",
        "The pressure shall be > 2.5 bar",
        "The pressure shall be 2.5 bar",
        "The pressure shall be < 25 bar",
        "compliant joint, which is not able",
        "joint, which is notable to hold",
        "joint, which is ... able to hold",
    ],
)
def test_words_numbers_and_signs_may_not(citations, quotation):
    with pytest.raises(Fault, match="is not in the source"):
        citations.find(quotation)


@pytest.mark.parametrize("quotation", ["", "...", "Work can't start within", "< 2.5 bar", "书面许可"])
def test_a_short_quotation_is_refused(citations, quotation):
    with pytest.raises(Fault, match="too short"):
        citations.find(quotation)


def test_a_near_miss_is_shown_what_the_source_says(citations):
    with pytest.raises(Fault, match=r"nearest passage is in p\.txt, line 5: .*within 25 days"):
        citations.find("Work can't start within 28 days")


def test_any_passage_is_found_at_any_width_and_lost_with_any_word(tmp_path):
    chance, words = random.Random(1), packaged("example-procedure.txt").split()
    for width in (12, 30, 70):
        (tmp_path / "p.txt").write_text(textwrap.fill(" ".join(words), width), "utf-8")
        citations = Citations(read_procedure(tmp_path / "p.txt"))
        for _ in range(40):
            at = chance.randrange(len(words) - 12)
            passage = words[at : at + 12]
            assert citations.find(" ".join(passage)).words == " ".join(passage).rstrip(".,")
            del passage[chance.randrange(1, 11)]
            with pytest.raises(Fault):
                citations.find(" ".join(passage))


def test_a_pdf_gives_the_page_and_is_read_down_its_columns(tmp_path):
    canvas = Canvas(str(tmp_path / "p.pdf"))
    canvas.drawString(50, 700, "Street works procedure")
    canvas.showPage()
    for x, lines in ((50, ["No trench may be filled before", "it has been inspected."]), (320, ["Fees are", "due."])):
        for number, line in enumerate(lines):
            canvas.drawString(x, 700 - 14 * number, line)
    canvas.showPage()
    canvas.rect(50, 50, 400, 600, fill=1)
    canvas.save()
    material = read_procedure(tmp_path / "p.pdf")
    assert Citations(material).find("No trench may be filled before it has been inspected").place == "p.pdf, page 2"
    assert material.unread == ["p.pdf has no text on page 3. A scan there was left out."]
