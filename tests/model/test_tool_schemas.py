"""Every tool and parameter that an agent is offered has a description."""

import pytest

from gatekit.model.builtin_tools import knowledge_tools
from gatekit.model.hand_over import HAND_OVER
from gatekit.model.parameter_words import fallback_words
from tests.support import WORKFLOWS, data_of, shipped, workflow_from


def properties(schema):
    for shape in (schema, *schema.get("anyOf", ())):
        for name, each in shape.get("properties", {}).items():
            yield name, each
            yield from properties(each)


@pytest.mark.parametrize("name", ["new-connection", "self-lay-site", "condition-discharge"])
def test_no_parameter_lacks_a_description(name):
    for tool in [*shipped(name).tools.values(), HAND_OVER, *knowledge_tools(()).values()]:
        offered = tool.offer()["input_schema"]
        assert [name for name, each in properties(offered) if not each.get("description")] == []
        if tool.built_in:
            made_up = {fallback_words(n, each) for n, each in tool.params.items() if not n.endswith("_id")}
            assert not made_up & {each["description"] for each in offered["properties"].values()}, tool.name


def test_a_workflows_own_words_come_first_and_the_rest_follow_from_name_and_type():
    data = data_of(WORKFLOWS / "condition-discharge.yaml")
    tool = data["tools"]["accept_start"]
    tool["description"] = " "
    tool["params"] |= {"peak_load": {"type": "quantity", "unit": "kW"}, "by": {"type": "text", "description": "Who."}}
    offered = workflow_from(data).tools["accept_start"].offer()
    assert offered["description"] == "Accept start."
    assert {name: each["description"] for name, each in properties(offered["input_schema"])} == {
        "case_id": "The case's id.",
        "date": "Date, as YYYY-MM-DD.",
        "peak_load": "Peak load, as a number, or as text with its unit. In kW.",
        "by": "Who.",
    }
