import json

import pytest

from gatekit.audit.routes.impossible import impossible_tools
from tests.audit.routes.made_up import CASE, PHASE, TOOLS, create, on_condition, tool, workflow_with
from tests.support import cli, workflow_from

BOOK = TOOLS["book"]
PARAMS = CASE | {"n": "integer", "x": "number", "why": "text", "phase": PHASE, "flag": "boolean"}


def causes(spec, **changes):
    data = workflow_with(**changes)
    data["tools"] = {"it": {"roles": ["clerk"], **spec}}
    return [
        each.cause.removeprefix("the tool it can never succeed: ") for each in impossible_tools(workflow_from(data))
    ]


@pytest.mark.parametrize(
    ("spec", "changes", "cause"),
    [
        (BOOK | {"roles": []}, {}, "it has no roles"),
        (TOOLS["resize"], {}, "it amends a case, which clerk may not"),
        (TOOLS["waive_c0"], {}, "it sets c0 to waived, which clerk may not"),
        (tool(CASE, on_condition("c0", status="expired")), {}, "it sets c0 to expired, and no call can make that move"),
        (tool(CASE, on_condition("c0", status="referred_back")), {}, "it sets c0 to referred_back with no reason"),
        (BOOK, {"conditions": {"c0": {}, "c1": {}}}, "it starts the work of a0, and no role may clear c0"),
        (TOOLS["book_and_reopen"], {}, "it starts the work of a0, and shuts its gate by setting c0 to open"),
        (BOOK, {"rules": {"lay": {"table": "jobs", "that": "row.phase == 'lay'"}}}, "'dig' == 'lay' is never true"),
    ],
)
def test_a_tool_that_can_never_succeed(spec, changes, cause):
    assert causes(spec, **changes) == [cause]


@pytest.mark.parametrize(
    ("spec", "changes"),
    [
        (TOOLS["resize"] | {"roles": ["clerk", "chief"]}, {}),
        (TOOLS["resize"], {"unenforced": {"role": ["it"]}}),
        (BOOK | {"roles": ["chief"]}, {}),  # Once the clerk has released it.
        (BOOK, {"conditions": {"c0": {}, "c1": {}}, "unenforced": {"gate": ["it"]}}),
        (TOOLS["draft"], {"conditions": {"c0": {}, "c1": {}}}),
        (TOOLS["tick"], {}),
    ],
)
def test_a_tool_that_can(spec, changes):
    assert causes(spec, **changes) == []


@pytest.mark.parametrize(
    ("check", "never"),
    [
        ("1 > 2", True),
        ("actor.role == 'chief'", True),
        ("args.n > 5 and args.n < 6", True),
        ("args.n != args.n", True),
        ("args.flag and not args.flag", True),
        ("args.phase != 'dig' and args.phase != 'lay'", True),
        ("case.status == 'approved' and case.status == 'closed'", True),
        ("args.why == 'a' and args.why in ['b', 'c']", True),
        ("args.why == 'recalled' and args.why == 'called_off'", True),
        ("args.x > 5 and args.x < 6", False),
        ("args.n > 5.5 and args.n < 6.5", False),
        ("args.n * 2 == 14 and args.n > -3", False),
        ("args.n > args.x and args.x > 100", False),
        ("'a' in args.why and 'b' in args.why", False),
        ("args.why != 'other' and args.why != ''", False),
        ("actor.role == 'chief' or args.flag", False),
        ("count(jobs) > 3 and today > '2031-01-01'", False),
    ],
)
def test_a_check_is_called_false_only_if_that_is_certain(check, never):
    assert len(causes(tool(PARAMS, create("booked"), check=check))) == never


def test_validate_warns_with_a_line_and_still_exits_0(tmp_path):
    path = tmp_path / "w.json"
    path.write_text(text := json.dumps(workflow_with("book", "resize"), indent=1))
    line = text[: text.index('"resize"')].count("\n") + 1
    done = cli("validate", path)
    assert (done.returncode, done.stdout) == (0, "Valid: 1 workflow and 0 scenarios, with 1 warning.\n")
    assert f"w.json:{line}: warning: the tool resize can never succeed" in done.stderr
    whole = json.loads(cli("validate", path, "--json").stdout)
    assert (whole["valid"], whole["problems"], [each["line"] for each in whole["warnings"]]) == (True, [], [line])
