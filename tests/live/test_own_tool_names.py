"""A workflow's own tool may have a name that gatekit also gives to an event, and is an ordinary tool all the same."""

import pytest

import gatekit
from gatekit.live.reader import Reader
from tests.live.office import certificate
from tests.support import WORKFLOWS, Clock, data_of, workflow_from


@pytest.mark.parametrize("name", ["refer", "migrate", "set_clock", "move_document", "withdraw_document"])
def test_its_decision_takes_a_document_off_the_worklist(tmp_path, name):
    data, clock, db = data_of(WORKFLOWS / "new-connection.yaml"), Clock(), tmp_path / "live.db"
    refer = {"update": "conditions", "id": "=args.which", "set": {"status": "referred_back", "reason": "unsigned"}}
    data["tools"][name] = {"roles": ["case_officer"], "params": {"which": "text"}, "effects": [refer]}
    with gatekit.Engine(workflow_from(data), db=db, clock=clock) as engine:
        dana, sam = engine.actor("dana", "planning_officer"), engine.actor("sam", "case_officer")
        assert dana.call("open_case", case_id="CONN-1", fields={"site_name": "Kiln", "landowner": "Tolland"})["ok"]
        assert dana.call("set_case", case_id="CONN-1", status="approved")["ok"]
        assert dana.call("add_document", filename="c.txt", text=certificate("CONN-1"), case_id="CONN-1")["ok"]
        reader = Reader(db, clock=clock)
        assert [item.kind for item in reader.caseload.worklist("case_officer")[0]] == ["decide"]
        assert sam.call(name, which="CONN-1:site_safety")["ok"]
        assert [item.kind for item in reader.caseload.worklist("case_officer")[0]] == []
        reader.close()
