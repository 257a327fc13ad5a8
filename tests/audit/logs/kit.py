"""A small workflow, and short ways to audit a log against it."""

import json
from functools import cache

import pytest

from gatekit import LoadError
from gatekit.audit.logs.audit import audit_log
from tests.support import workflow_from

HEADINGS = "case,activity,timestamp\n"
ACTIVITIES = {
    "Clear A": {"clears": "a"},
    "Clear B": {"clears": "b"},
    "Reopen A": {"reopens": "a"},
    "Start": {"starts": "work"},
    "Start day": {"starts": "work", "precision": "day"},
    "Follow": {"starts": "follow"},
}


def workflow(requires=("a",), activities=ACTIVITIES, columns=None, **top):
    data = {
        "gatekit": 1,
        "workflow": "small",
        "conditions": {kind: {"title": kind} for kind in "abc"},
        "actions": {
            "work": {"title": "Work", "requires": list(requires)},
            "follow": {"title": "Follow", "requires": ["work"]},
        },
        "log": {"activities": activities, "columns": columns or {}},
    }
    return _compiled(json.dumps(data | top))


_compiled = cache(workflow_from)


def audit(folder, content, flow=None, name="log.csv", **options):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return audit_log(flow or workflow(), path, **options).as_json()


def refusal(folder, content, flow=None, **options):
    with pytest.raises(LoadError) as raised:
        audit(folder, content, flow, **options)
    return str(raised.value).replace(f"{folder}/", "")


def one_case(*events):
    """From 'Clear A 10:00', which is on 1 June 2026, or 'Clear A@2026-06-02'."""
    rows = (e.replace("@", ",") if "@" in e else ",2026-06-01T".join(e.rsplit(" ", 1)) for e in events)
    return HEADINGS + "".join(f"C1,{row}\n" for row in rows)


def picked(result, *keys):
    values = [tuple(finding[key] for key in keys) for finding in result["findings"]]
    return values if len(keys) > 1 else [value for (value,) in values]
