"""What redaction replaces in a document's free text, and what it leaves alone."""

import re
from random import Random

import pytest

from gatekit.authoring.capture import pair
from gatekit.authoring.capture.stand_ins import stand_ins
from gatekit.evidence.finder.names import is_a_name
from gatekit.model.text import bare, words_in
from tests.authoring.capture.test_capture import Live, certificate, document

GONE = {
    "Tol-\nland agrees; Mc Allister; Zoëmcallister": "tol land mc allister zoëmcallister",
    "He is of Flat 3, Marchmont House, 221B Corve Street, Ludlow, sy8 1da.": "3 marchmont 221 corve ludlow sy 8 1",
    "Kind regards,\nBart Quigley\nThe Old Dairy\nBromfield": "bart quigley old dairy bromfield",
    "Nether Barn\nClunbury\nSY7 0HE": "nether barn clunbury sy 7 he",
    "4500 Lamar Blvd Suite 210, Austin TX 78756": "4500 lamar 210 austin tx 78756",
    "Certificate no: VI/2026/77341": "vi 2026 77341",
    "Fitter: Ingrid Page     Badge no: 417": "ingrid page 417",
    "made by Marit Quaye (signed)": "marit quaye",
    "Surveyor | Oyelaran": "oyelaran",
    "under title SL204981, see www.vantor-surveys.co.uk/jobs or https://x.example/u/pk": "sl 204981 vantor jobs pk",
    "SSN 123-45-6789, NI QQ123456C or QQ 12 34 56 C": "123 45 6789 qq 123456 12 34 56",
    "pay GB29 NWBK 6016 1331 9268 19, sort code 60-16-13": "29 nwbk 6016 1331 9268 19 60 16 13",
    "Address: 1 Saxon Drive, Alfred, NY 14802. PO Box 786. Call (607) 871-2190": "saxon alfred 14802 786 607 871 2190",
}
KEPT = [
    "Call the office. PO Box",
    "Load: 500 kW",
    "Fee: £12,500.00",
    "It cost £25000 for 11kV and 240mm2, or 10-15 days.",
    "Visited: Monday 21st June 2026 at 10:30",
    "Earthing: Pass",
    "Comments: The trench was backfilled and made good",
    "See documents-1.",
    "They were kilned in a store.",
]
SAME = ["Siobhán", "Siobhan", "01584 872 311", "01584 872311", "+44 (0)1584 872311", "Tolland", "Tol land"]


@pytest.fixture(scope="module")
def redacted(tmp_path_factory):
    """Each of those texts, by what it was."""
    live, texts = Live(tmp_path_factory.mktemp("live")), [*GONE, *KEPT, *(f"ask {each}" for each in SAME)]
    live.open("CONN-5000", "Pennant Cold Store")
    live.file("Pennant Cold Store", case_id=None)
    live.file("\n\n".join(texts))
    seq = live.file(certificate(by="/s/ Siobhán Zoë McAllister"))
    _, scenario, _ = live.capture(seq, redact=True, rng=Random(1))
    live.engine.close()
    return dict(zip(texts, document(scenario, "documents-3")["text"].split("\n\n"), strict=True))


@pytest.mark.parametrize("text", GONE)
def test_what_is_replaced(redacted, text):
    # By place, since a short stand-in may be another word's original.
    places = zip(words_in(text), words_in(redacted[text]), strict=False)
    assert [old for old, new in places if old == new and old in GONE[text].split()] == []
    assert [each for each in GONE[text].split() if len(each) > 3 and each in redacted[text].casefold()] == []


def test_what_is_kept(redacted):
    assert [redacted[each] for each in KEPT] == KEPT
    assert re.search(r"Drive, .*\. PO Box \d+\. Call \(\d{3}\) \d{3}-\d{4}$", redacted[[*GONE][-1]])


def test_what_was_the_same_but_for_accents_or_spaces_still_is(redacted):
    accented, unaccented, spaced, close, abroad, whole, parted = (redacted[f"ask {each}"][4:] for each in SAME)
    assert (bare(accented), bare(spaced), bare(whole)) == (bare(unaccented), bare(close), bare(parted))
    assert abroad == f"+44 (0){close[1:]}"
    assert len({accented, unaccented, spaced, close, whole, parted, *SAME}) == 6 + len(SAME)


@pytest.mark.parametrize(
    ("signed", "mark"), [("/s/ Zoe McAllister", "/s/ "), ("p.p. Li Wu", "p.p. "), ("Jan van Berg", "")]
)
@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.soak) for n in range(1, 15))])
def test_a_signature_stays_one_at_the_first_draw(tmp_path, monkeypatch, signed, mark, seed):
    monkeypatch.setattr(pair, "_DRAWS", 1)
    live = Live(tmp_path)
    _, scenario, _ = live.capture(live.file(certificate(by=signed)), redact=True, rng=Random(seed))
    live.engine.close()
    new = document(scenario, "documents-2")["text"].partition("Signed by: ")[2]
    assert new.startswith(mark)
    assert signed.split()[-1] not in new


def test_stand_ins_read_as_names_however_many_are_needed():
    rng = Random(0)
    words = {"".join(rng.choices("abcdefgh", k=9)) for _ in range(200)} | {"li", "wu"}
    drawn = stand_ins(words, (), rng, names={"li", "wu"})
    assert len({*drawn.values()}) == len(words)
    assert all(len(each) > 3 and is_a_name(f"Ann {each.capitalize()}") for each in drawn.values())
