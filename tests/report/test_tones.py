import io

from rich.console import Console

from gatekit.report.diagrams.model import lifecycle_diagram
from gatekit.report.terminal.live import print_cases
from tests.support import workflow_from

WORKFLOW = workflow_from("""
    gatekit: 1
    workflow: own-statuses
    roles: [officer]
    lifecycles:
      condition:
        clears: [deemed]
        transitions: [{from: open, to: parked}, {from: parked, to: deemed}]
    conditions: {drainage: {decided_by: [officer]}}
    actions: {dig: {requires: [drainage]}}
""")


def test_a_workflows_own_status_is_good_only_if_it_clears():
    nodes = lifecycle_diagram(WORKFLOW, WORKFLOW.lifecycles["condition"]).nodes
    tones = {status: nodes[status].tone for status in ("deemed", "parked", "expired", "not_applicable")}
    assert tones == {"deemed": "good", "parked": "warn", "expired": "bad", "not_applicable": "plain"}


def test_the_terminal_shows_a_suspended_case_in_red_as_the_board_does():
    out = Console(file=io.StringIO(), force_terminal=True, color_system="standard", no_color=False, width=100)
    empty = {name: [] for name in ("actions", "blocked_by", "at_risk", "unfinished", "expiries")}
    print_cases(out, WORKFLOW, [{"id": "C-1", "status": "suspended", **empty}], more=False)
    assert "\x1b[31msuspended" in out.file.getvalue()
