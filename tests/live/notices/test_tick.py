"""What a tick journals."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

import gatekit
from gatekit.live.floors import lift_floors
from gatekit.live.migration.migrate import migrate
from gatekit.live.reader import Reader
from gatekit.live.storage.sqlite import Sqlite
from gatekit.live.verify import verify
from gatekit.model.expressions import Actor
from tests.core.estate import Estate, written
from tests.live.notices.receivers import hook
from tests.live.office import WORKFLOW, code, ok, sql
from tests.running import command, result_of
from tests.support import Clock, workflow_from

OPERATOR = Actor("olu", "operator")
DECISION_CLOCK = "clocks: {decision: {of: case, runs_in: submitted, allow: weeks(8)}}\n"
EXPIRY = "2027-06-02T00:00:00+01:00"


@pytest.fixture
def estate(closing):
    def make(db, **changes):
        closing((made := Estate(db, **changes)).engine)
        return made

    return make


def reminders(engine):
    return [(each["tool"], *each["args"].values()) for each in engine.journal() if each["tool"].startswith("reminder:")]


def test_an_expiry_is_foretold_once_and_then_journalled_as_of_when_it_happened(db, start, ticker, receiver, clock):
    office = start(db).ready()
    ok(office.book())
    sender, counts = ticker(db, {"crm": hook(receiver)}), []
    for day in ("05-01", "05-02", "05-20", "06-09", "06-10"):
        clock.now = datetime.fromisoformat(f"2027-{day}T12:00Z")
        done = sender.tick()
        counts.append((done["reminders"], done["moves"]))
    assert counts == [(0, 0), (1, 0), (0, 0), (0, 2), (0, 0)]
    assert receiver.told() == [("expiring", "CONN-1:site_safety"), ("halt", "CONN-1:install")]
    assert (receiver.taken[0]["data"]["due"], receiver.taken[1]["timestamp"]) == ("2027-06-01", EXPIRY)
    event = office.engine.journal()[-1]
    assert (event["tool"], event["at"][:10]) == ("time:passed", "2027-06-09")
    assert [(each["after"]["status"], each["due"]) for each in event["changes"]] == [
        ("expired", EXPIRY),
        ("halted", EXPIRY),
    ]
    assert verify(db)["ok"]


def test_the_command_needs_no_settings(sqlite, start, clock):
    clock.now = datetime(2020, 6, 15, tzinfo=UTC)
    start(sqlite).ready(inspected="2020-06-01")
    assert result_of("tick", "--db", sqlite)["moves"] == 2
    assert command("tick", "--db", sqlite).out.startswith("Journalled 0 moves and 0 reminders.")
    assert "satisfied -> expired" in command("journal", "CONN-1", "--db", sqlite).out
    assert command("tick", "--db", f"{sqlite}.missing").status == 2


def test_an_overdue_clock_is_journalled_once_and_again_if_its_date_moves(sqlite, estate, ticker, receiver):
    made = estate(sqlite).open()
    routes = [{"send": "overdue", "to": "crm", "kinds": "quote", "roles": "chief"}]
    sender = ticker(sqlite, {"crm": hook(receiver)}, routes, clock=made.clock)
    assert made.timing("quote")[2] == "2027-01-08"
    assert [made.on(day) and sender.tick()["reminders"] for day in ("2027-01-08", "2027-01-09", "2027-01-10")] == [
        0,
        1,
        0,
    ]
    made.ok("set_clock", role="chief", subject_id="E", clock="quote", due="2027-01-20", note="Agreed.")
    assert [made.on(day) and sender.tick()["reminders"] for day in ("2027-01-20", "2027-01-21", "2027-01-22")] == [
        0,
        1,
        0,
    ]
    assert [each["data"]["due"] for each in receiver.taken] == ["2027-01-08", "2027-01-20"]
    assert receiver.taken[0]["data"]["letter"]["body"].endswith(
        "The quote clock is overdue. Its last day was 8 Jan 2027.\n"
    )
    assert verify(sqlite)["ok"]


def test_each_clock_of_a_row_has_its_own_reminder(sqlite, estate, ticker):
    made = estate(sqlite, clocks__reply={"of": "case", "runs_in": "submitted", "allow": "days(3)"}).open()
    ticker(sqlite, clock=made.on("2027-02-01").clock).tick()
    assert [each[3] for each in reminders(made.engine)] == ["reply", "quote"]


def test_servers_that_tick_together_journal_each_thing_once(db, start, ticker, clock):
    office, together = start(db), threading.Barrier(3)
    for n in range(8):
        office.ready(f"C-{n}", inspected=("2026-01-01", "2026-06-01")[n % 2])
    clock.now = datetime(2027, 5, 20, tzinfo=UTC)
    tickers = [ticker(db) for _ in range(3)]
    with ThreadPoolExecutor() as threads:
        done = list(threads.map(lambda each: (together.wait(), each.tick())[1], tickers))
    assert [sum(each[name] for each in done) for name in ("moves", "reminders")] == [8, 4]
    assert verify(db)["ok"]


@pytest.mark.parametrize("seed", [1, 2])
def test_ticks_change_no_reply_and_no_row(tmp_path, estate, ticker, closing, seed):
    results = []
    for ticks in (False, True):
        chance, db = random.Random(seed), str(tmp_path / f"{ticks}.db")
        made = estate(db).open("F", "approved").open("E", "approved", feed="F")
        sender, replies = ticker(db, clock=made.clock), []
        for _ in range(25):
            made.clock.advance(days=chance.choice([1, 20, 70, 150]))
            if chance.random() < 0.6 and ticks:
                sender.tick()
            case_id, today = chance.choice("EF"), made.clock().date().isoformat()
            match chance.randrange(3):
                case 0:
                    about = {"condition_id": f"{case_id}:road", "status": "in_review"}
                case 1:
                    about = {"condition_id": f"{case_id}:main", "status": "satisfied"}
                    about["evidence"] = made.file("Test", case_id, on=today)
                case _:
                    about = None
            replies.append(
                made.call("set_condition", **about) if about else made.call("attempt_action", action_id="E:lay")
            )
        reader = closing(Reader(db, clock=made.clock))
        results.append((replies, reader.case("E"), reader.case("F")))
        assert verify(db)["ok"]
        assert any(each["tool"] == "time:passed" for each in made.engine.journal()) == ticks
    assert results[0] == results[1]


def test_a_tick_under_a_wrong_clock_is_put_right_by_lifting_the_floors(sqlite, start, ticker, clock):
    office, sender, right = start(sqlite).ready().ready("CONN-2"), ticker(sqlite), clock()
    ok(office.book("CONN-2"))
    for clock.now in (datetime(2027, 5, 20, tzinfo=UTC), datetime.fromisoformat(EXPIRY)):
        sender.tick()
    clock.now = right
    assert code(office.book()) == "blocked"
    assert lift_floors(sqlite, [], OPERATOR, "A wrong year.", clock=clock)["lifted"] == ["CONN-1", "CONN-2"]
    for case_id in ("CONN-1", "CONN-2"):
        assert office.statuses(case_id) == {"site_safety": "satisfied", "easement": "waived", "install": "ready"}
    assert sender.tick()["reminders"] == 0
    # The reminders that came too soon do not stand in for the real ones.
    clock.now = datetime(2027, 5, 3, tzinfo=UTC)
    assert [sender.tick()["reminders"] for _ in range(2)] == [2, 0]
    clock.now = datetime(2027, 6, 3, tzinfo=UTC)
    assert sender.tick()["moves"] == 4
    assert verify(sqlite)["ok"]


def test_a_due_time_that_moves_nothing_is_not_looked_at_again_yet_is_put_right_too(sqlite, start, ticker, clock):
    when = "now >= since + days(5) and now >= since + days(900)"
    workflow = workflow_from(
        WORKFLOW.text + f"lifecycles: {{case: {{transitions: [{{from: approved, to: lapsed, when: {when}}}]}}}}"
    )
    office, sender = start(sqlite, workflow).approved(), ticker(sqlite)
    first_due, events = sql(sqlite, "SELECT due FROM gatekit_rows WHERE tbl = 'cases'"), len(office.engine.journal())
    clock.advance(days=10)
    assert [sender.tick()["moves"] for _ in range(2)] == [0, 0]
    assert (len(office.engine.journal()), verify(sqlite)["ok"]) == (events + 1, True)
    clock.advance(days=-10)
    lift_floors(sqlite, [], OPERATOR, "A wrong day.", clock=clock)
    assert sql(sqlite, "SELECT due FROM gatekit_rows WHERE tbl = 'cases'") == first_due


def test_a_migration_follows_a_tick_and_repeats_no_reminder(sqlite, estate, ticker):
    made = estate(sqlite).open("E", "approved")
    made.test_main()
    made.set("E:road", "in_review")
    sender = ticker(sqlite, clock=made.on("2027-05-20").clock)
    assert sender.tick()["reminders"] == 1
    data = written(conditions__wiring__evidence__checks=[], actions__lay__requires=["road"])
    data["conditions"]["mains"] = data["conditions"].pop("main") | {"renamed_from": "main"}
    migrate(sqlite, workflow_from(data), OPERATOR, dry_run=False, clock=made.clock)
    assert (sender.tick()["reminders"], verify(sqlite)["ok"]) == (0, True)


def test_a_damaged_case_holds_up_no_other(sqlite, start, ticker, receiver, clock):
    office = start(sqlite).ready().ready("CONN-2")
    ok(office.book("CONN-2"))
    sender = ticker(sqlite, {"crm": hook(receiver)})
    sql(sqlite, "UPDATE gatekit_rows SET body = '{' WHERE id = 'CONN-1:easement'")
    clock.advance(days=400)
    assert sender.tick()["problems"][0].startswith("CONN-1 was passed over")
    assert receiver.told() == [("halt", "CONN-2:install")]


def test_a_tick_reads_no_more_among_many_overdue_cases_than_among_few(sqlite, estate, ticker, receiver, monkeypatch):
    made, read, rows_read = estate(sqlite), Sqlite.all, []
    sender, costs = ticker(sqlite, {"crm": hook(receiver)}, [{"send": "halt", "to": "crm"}], clock=made.clock), []
    monkeypatch.setattr(Sqlite, "all", lambda *args: (rows := read(*args), rows_read.append(len(rows) + 1))[0])
    for size in (2, 30):
        for n in range(size):
            made.open(f"{size}-{n}")
        made.clock.advance(days=60)
        assert sender.tick()["reminders"] == size
        made.clock.advance(days=1)
        rows_read.clear()
        sender.tick()
        costs.append(sum(rows_read))
    assert costs[0] == costs[1]


def test_an_import_of_old_cases_sends_nothing_until_something_new_happens(sqlite, start, ticker, receiver, tmp_path):
    clock, today = Clock(datetime.now(UTC) + timedelta(minutes=5)), datetime.now(UTC).date()
    (workflow := tmp_path / "workflow.yaml").write_text(WORKFLOW.text + DECISION_CLOCK)
    office = start(sqlite, gatekit.load_workflow(workflow))
    sender = ticker(sqlite, {"crm": hook(receiver)}, clock=clock)
    rows = [
        "id,status,status.on,site_name,landowner,site_safety,site_safety.on,site_safety.until,easement,install",
        "halted,approved,2020-01-01,S,L,satisfied,2020-02-01,2021-02-01,waived,released",
        "overdue,submitted,2020-01-01,S,L,,,,,",
        f"expiring,approved,2020-01-01,S,L,satisfied,2020-02-01,{today + timedelta(20)},waived,",
        f"later,approved,2020-01-01,S,L,satisfied,2020-02-01,{today + timedelta(40)},waived,released",
    ]
    (caseload := tmp_path / "caseload.csv").write_text("\n".join(rows))
    result_of("import", workflow, caseload, "--db", sqlite, "--actor", "dana", "--role", "planning_officer")
    assert (sender.tick()["sent"], reminders(office.engine)) == (0, [])
    clock.advance(days=15)
    sender.tick()
    assert receiver.told() == [("expiring", "later:site_safety")]


def test_ticks_change_nothing_that_the_log_audit_finds(tmp_path, start, ticker, clock):
    audits = []
    for ticks in (False, True):
        db, log, clock.now = str(tmp_path / f"{ticks}.db"), tmp_path / "events.csv", datetime(2020, 6, 15, tzinfo=UTC)
        office = start(db).ready(inspected="2020-06-01")
        ok(office.book(date="2020-07-01"))
        for days in (340, 30):
            clock.advance(days=days)
            assert not ticks or any(ticker(db).tick().values())
        ok(office.sam.call("add_case_note", case_id="CONN-1", text="Looked."))
        log.unlink(missing_ok=True)
        assert command("export", "events", "--format", "csv", "--out", log, "--db", db).status == 0
        assert 'expired","2021-06-02T00:00:00' in log.read_text()
        assert "time:passed" not in [line.split('","')[1] for line in log.read_text().splitlines()[1:]]
        audits.append(result_of("audit", "log", WORKFLOW.path, log))
    assert audits[0] | {"events": audits[0]["events"] + 1} == audits[1]  # The reminder is one more.


def test_a_call_cannot_pass_for_a_tick(sqlite, start, ticker, receiver):
    office, sender = start(sqlite).ready(), ticker(sqlite, {"crm": hook(receiver)})
    for tool in ("reminder:overdue", "reminder:expiring", "time:passed", "import", "migrate", "floor:lifted"):
        assert code(office.sam.call(tool, case_id="CONN-1")) == "invalid_call"
    assert (sender.tick()["sent"], verify(sqlite)["ok"]) == (0, True)
