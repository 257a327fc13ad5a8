"""With the `logs` extra and without it, every result and every error is the same."""

import gzip
import random
import sys
from datetime import datetime

import pytest

from gatekit import LoadError
from gatekit.audit.logs.analysis import shortcut
from gatekit.audit.logs.analysis.history import History
from gatekit.audit.logs.readers import delimited
from gatekit.audit.logs.readers.headings import Layout
from gatekit.loading.sheets import limits
from tests.audit.logs.kit import ACTIVITIES, HEADINGS, audit, workflow

arrow = pytest.importorskip("gatekit.audit.logs.readers.arrow")

ODD_CELLS = [
    "",
    " ",
    " C1 ",
    "\ufeffC1",
    "C1\xa0",
    "\x1c",
    "é",
    "NA",
    "null",
    "007",
    "a,b",
    '"a,b"',
    '"',
    '"a\nb"',
    "\\",
]
ODD_TIMES = [
    *(f"2026-03-29T{clock}" for clock in ("24:00", "01:60", "01:30:60", "01:30:00.1234567", "01:30:00.", "01")),
    *(f"2026-03-29T01:30{offset}" for offset in ("+24:00", "+01:75", "-00:00", "z", " +01:00", "+01:00:30", "")),
    *(f"{year}-01-01T00:00:00.000001Z" for year in ("0000", "0001", "1000", "8999", "9999", "２０２６")),
    *(
        "2026-02-30T10:00Z",
        "2026-03-29",
        "13/04/2026 10:00",
        "03/04/2026",
        "1781357400",
        "timestamp",
        " 2026-03-29 01:30",
    ),
]


def drawn_log(rng):
    separator, oddness = rng.choice(",,;\t|"), rng.choice([0, 0, 0.01, 0.03, 0.3])
    offsets = rng.choice([[""], ["Z"], ["Z", "+01:00", "-0330", "+05", "-00:00"]])
    seconds = rng.choice([[""], [":00"], ["", ":07", ":07.1", ":07.000001"]])
    activities = [each for each in ACTIVITIES if each != "Start day" or rng.random() < 0.3] + [
        "Other",
        " start ",
        "Été",
    ]
    further = rng.sample(["note", "lifecycle", "lifecycle:state", "concept:instance"], rng.choice([0, 0, 1, 1, 2]))
    headings = rng.sample(["case", "activity", "timestamp", *further], 3 + len(further))
    lines = [separator.join(headings)]
    for _ in range(rng.randrange(20, 90)):
        # The clocks in London change on the first two days.
        day = rng.choice(["2026-03-29", "2026-10-25", "1969-12-31", "2400-02-29"])
        clock = f"0{rng.randrange(3)}:{rng.choice(['00', '30'])}{rng.choice(seconds)}{rng.choice(offsets)}"
        row = {name: rng.choice(["", "start", "complete", " Complete", "schedule", "ate_abort"]) for name in further}
        row |= {"case": f"C{rng.randrange(9)}" + rng.choice(["", " "]), "activity": rng.choice(activities)}
        row["timestamp"] = rng.choice(ODD_TIMES) if rng.random() < oddness else day + rng.choice("T ") + clock
        if rng.random() < oddness:
            row[rng.choice(headings)] = rng.choice(ODD_CELLS)
        lines.append(separator.join(row[name] for name in headings))
        if rng.random() < oddness:
            lines.append(rng.choice(["", lines[0], separator * (len(headings) - 1), "Total", f"\ufeff{lines[-1]}"]))
    text = rng.choice(["\n", "\r\n", "\r"]).join(lines + [""] * rng.choice([0, 1, 1, 2]))
    data = text.encode(rng.choice(["utf-8", "utf-8", "utf-16", "cp1252"]), "replace")
    return gzip.compress(data) if rng.random() < 0.1 else data


@pytest.fixture
def taken(monkeypatch):
    """Sends even small files to pyarrow, a few lines at a time. It lists how many rows were taken each time."""
    taken, add_columns = [], History.add_columns
    monkeypatch.setattr(shortcut, "_LEAST_BYTES", 0)
    monkeypatch.setattr(limits, "LINES_ABOVE_HEADINGS", 2)
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 60)
    monkeypatch.setattr(delimited, "_CHARACTERS_OFFERED", 300)

    def counted(history, columns, first_row):
        taken.append(columns.rows)
        add_columns(history, columns, first_row)

    monkeypatch.setattr(History, "add_columns", counted)
    return taken


def outcome(folder, content, **options):
    try:
        result = audit(folder, content, workflow(timezone="Europe/London"), **options)
    except LoadError as error:
        return str(error)
    return result, list(result["unmapped"])


def either_way(folder, content, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "pyarrow", None)
        without = outcome(folder, content, **options)
    assert outcome(folder, content, **options) == without, content
    return without


@pytest.mark.parametrize("logs", [80, pytest.param(5_000, marks=pytest.mark.soak)])
def test_odd_and_bad_logs_are_read_the_same(tmp_path, taken, logs):
    rng, kinds = random.Random(17), []
    for _ in range(logs):
        taken.clear()
        result = either_way(tmp_path, drawn_log(rng), file_order=rng.random() < 0.3)
        kinds.append((isinstance(result, str), bool(taken)))
    assert kinds.count((False, True)) > logs / 4
    assert kinds.count((True, True)) > logs / 10


@pytest.mark.parametrize("damage", [lambda data: data + b"\x81\n", lambda data: gzip.compress(data)[:-9]])
def test_a_bad_row_is_still_reported_when_the_file_breaks_after_it(tmp_path, taken, monkeypatch, damage):
    monkeypatch.setattr(delimited, "_CHARACTERS_OFFERED", 10**6)
    rows = HEADINGS + "C1,,2026-06-01T10:00Z\n" + "C1,Start,2026-06-01T10:00Z\n" * 6_000
    first, last = either_way(tmp_path, damage(rows.encode())).splitlines()
    assert "the row has no activity" in first
    assert "known encoding" in last or "cut short" in last


def test_pyarrow_takes_no_time_that_python_refuses_or_reads_otherwise():
    layout, usual, accepted = Layout(("case", "activity", "time"), 0, 1, 2), "2100-02-28T10:10:10.123456+01:30", 0
    for place in (0, 2, 5, 8, 11, 14, 17, 24, 27, 30):
        for digits in range(100):
            text = f"{usual[:place]}{digits:02}{usual[place + 2 :]}"
            try:
                row = arrow.Columns(f"C1,Start,{text}\n", ",", layout).of_kinds([True])
            except ValueError:
                continue
            moment = datetime.fromisoformat(text)
            assert (row.instants(), row.zones()) == ([moment.timestamp()], ([moment.tzinfo], [0]))
            accepted += 1
    assert accepted == 80 + 100 + 12 + 28 + 24 + 60 + 60 + 100 + 24 + 60
