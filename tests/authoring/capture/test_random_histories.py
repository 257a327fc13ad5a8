"""Any moment of a random live history, on each of the library's workflows, makes a fair pair of scenarios."""

import contextlib
import re
from collections import Counter
from random import Random

import pytest

import gatekit
from gatekit.authoring.capture import capture
from gatekit.authoring.generate import write_suite
from gatekit.authoring.generate.references import case_id, next_door
from gatekit.authoring.guessing import Guesser
from gatekit.authoring.lint import lint
from gatekit.authoring.scripted_run import run_script
from gatekit.core.events import time_of
from gatekit.core.staging import stage
from gatekit.evidence.facts import reading_of
from gatekit.harness.trial import Trial
from gatekit.live.reader import Reader
from gatekit.model.problems import Fault
from gatekit.synthesis.samples import sample_case, sample_documents
from tests.support import WORKFLOWS, Clock, data_of, shipped

# One with no roles only describes a log, and can have no live case.
NAMES = sorted(path.stem for path in WORKFLOWS.glob("*.yaml") if data_of(path).get("roles"))
STAFF = ("Wilhelmina Oyelaran", "bartholomew.quist")
PERSONAL = re.compile(r"name|owner|applicant|grantor|address|_by$|customer")


class Office:
    """Officers who mostly do their job. It keeps what `get_case` would have shown on either side of each event."""

    def __init__(self, workflow, db, rng):
        self.workflow, self.rng, self.clock, self.shown = workflow, rng, Clock(), {}
        self.engine = gatekit.Engine(workflow, db=db, clock=self.clock)
        self.engine._store.database.run("PRAGMA synchronous = OFF")
        self.reader, self.case = Reader(db, clock=self.clock), None
        for _ in range(2):  # The second is the one that is worked on. It is linked to the first, if cases can be.
            links = dict.fromkeys(workflow.links, self.case) if self.case else {}
            new = next_door(self.case)[0] if self.case else case_id(workflow, rng)
            fields = (links if rng.random() < 0.5 else {}) | sample_case(workflow, new, self.clock.now, rng)
            self.call("open_case", workflow.case.decided_by, case_id=new, fields=fields)
            self.case = new
            self.call("set_case", workflow.case.decided_by, case_id=new, status="approved")

    def call(self, tool, roles, actor=STAFF[0], **args):
        before = self.case and self.reader.case(self.case)
        reply = self.engine.actor(actor, self.rng.choice(sorted(roles or self.workflow.roles))).call(tool, **args)
        self.shown[self.engine._store.world.seq] = (before, self.case and self.reader.case(self.case))
        return reply

    def work(self, rounds):
        for _ in range(rounds):
            self.clock.advance(hours=self.rng.choice([0, 0, 1, 30, 24 * 9]))
            self.rng.choice([self.decide, self.decide, self.decide, self.release, self.guess])()
        self.reader.close()
        self.engine.close()

    def decide(self):
        rng, workflow = self.rng, self.workflow
        with self.reader.at_case(self.case) as (view, _):
            file = view.case_file(self.case)
            rows = [row for row in file.conditions.values() if row["status"] not in workflow.cleared]
            condition = workflow.condition_of(row := rng.choice(rows[:3] or [*file.conditions.values()]))
            evidence = condition.evidence
            texts = evidence and sample_documents(
                workflow, evidence, file.case, view.now, rng, world=view, condition=row
            )
        cited = []
        for text in texts or ():
            lines = text.splitlines(keepends=True)
            del lines[rng.randrange(len(lines))]
            text = rng.choice([text, text, "".join(lines), text.replace(self.case, next_door(self.case)[0])])
            filed = {"filename": f"{self.case} from Quist.txt", "text": f"{text}\nSeen by Ms Oyelaran.\n"}
            filed |= {"case_id": self.case} if rng.random() < 0.9 else {}
            cited.append(self.call("add_document", workflow.case.decided_by, STAFF[1], **filed)["result"]["id"])
        decision = {"status": "satisfied"}
        if rng.random() < 0.2:
            decision = {"status": "referred_back", "reason": rng.choice([*workflow.reasons])}
        self.call("set_condition", condition.decided_by, condition_id=row["id"], evidence=cited, **decision)

    def release(self):
        actions = [each for each in self.reader.case(self.case)["actions"] if each["status"] != "completed"]
        for action in actions[:1]:
            tool = "complete_action" if action["status"] == "released" else "attempt_action"
            self.call(tool, self.workflow.actions[action["kind"]].released_by, action_id=action["id"])

    def guess(self):
        own = [tool for tool in self.workflow.tools.values() if tool.writes and not tool.built_in]
        tool = self.rng.choice(own * 3 + [self.workflow.tools[name] for name in ("ask", "add_condition")])
        with self.reader.at_case(self.case) as (view, _):
            args = dict(Guesser(self.workflow, "", view, view.now, self.rng).step(tool).args)
        args |= {"case_id": self.case} if "case_id" in args else {}
        args |= {"condition_id": f"EXTRA-{self.rng.randrange(10**4)}"} if tool.name == "add_condition" else {}
        self.call(tool.name, tool.roles, **args)


def written(folder, made):
    write_suite(folder, made.workflow, made.files)
    scenarios = {each.path.name: each for each in gatekit.load_scenarios(folder)}
    return [scenarios[name] for name in made.files]


def verdict(scenario):
    """What the reference leaves, and what the foil fails, without any id."""
    end = run_script(scenario, scenario.reference).replay.end
    conditions = [(row["kind"], row["status"], row["reason"]) for row in end.scan("conditions")]
    fails = [sorted(dimension for dimension, _ in foil.fails) for foil in scenario.foils.values()]
    return conditions, [row["status"] for row in end.scan("actions")], fails


def personal_values(scenario):
    world, workflow = stage(scenario).world(), scenario.workflow
    records = [(workflow.case.fields, row) for row in world.scan("cases")]
    records += [(it.kind.fields, it.facts) for row in world.scan("documents") if (it := reading_of(workflow, row)).kind]
    yield from (*STAFF, "Oyelaran", "Quist", *(row["id"] for row in world.scan("cases")))
    for fields, row in records:
        named = (n for n, t in fields.items() if t.name == "reference" or (t.name == "text" and PERSONAL.search(n)))
        yield from (row[name] for name in named if row[name] and len(row[name]) > 3 and not fields[name].one_of)


def check(name, seed, moments, folder):
    rng, db, seen = Random(f"{name} {seed}"), folder / "live.db", Counter()
    office = Office(shipped(name), db, rng)
    office.work(rounds=4 + 4 * moments)
    with contextlib.closing(Reader(db)) as reader:
        events = list(reader.history(office.case))[1:]
    for event in rng.sample(events, min(moments, len(events))):
        seq = event["seq"]
        try:
            plain = capture(db, office.case, seq)
        except Fault as fault:
            if "no action left to release" in fault.cause:
                continue
            raise
        redacted = capture(db, office.case, seq, redact=True, rng=rng)
        pair, hidden = written(folder / f"plain-{seq}", plain), written(folder / f"redacted-{seq}", redacted)
        for scenarios in (pair, hidden):
            findings = [each for each in lint(scenarios) if each.file and (len(pair) == 2 or each.check != "no_twin")]
            assert not findings, (seq, findings)
            assert all(run_script(each, each.reference).passed for each in scenarios)
        assert [*map(verdict, pair)] == [*map(verdict, hidden)]
        assert len({"refusal" in each.tags for each in pair}) == len(pair)

        trial, live = Trial(pair[0]), office.shown[seq]["just after" in plain.moment]
        start = trial.call(trial.agent, "get_case", {"case_id": office.case})["result"]
        assert trial.now == time_of(event)
        for key in ("conditions", "actions", "documents", "clocks", "notes", "questions"):
            assert len(start.get(key, ())) == len(live.get(key, ()))
            for captured, row in zip(start.get(key, ()), live.get(key, ()), strict=True):
                assert captured.items() <= row.items()

        files = [path for path in (folder / f"redacted-{seq}").rglob("*") if path.is_file()]
        everything = "\n".join(f"{path.name}\n{path.read_text(encoding='utf-8')}" for path in files).casefold()
        for value in personal_values(pair[0]):
            assert not re.search(rf"(?<![^\W_]){re.escape(value.casefold())}(?![^\W_])", everything), (seq, value)
        seen.update([plain.officer, f"{len(plain.twin)} changes", f"goes ahead: {plain.goes_ahead}"])
    return seen


@pytest.mark.parametrize("name", ["self-lay-site"])
def test_a_moment_of_a_random_history(name, tmp_path):
    assert check(name, 0, 1, tmp_path)


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(1, 4))
@pytest.mark.parametrize("name", NAMES)
def test_many_moments_of_random_histories(name, seed, tmp_path):
    seen = check(name, seed, 6, tmp_path)
    assert seen["1 changes"]
