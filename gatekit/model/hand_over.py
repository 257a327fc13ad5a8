"""The tool with which an agent gives its account of a trial.

It belongs to scenarios. As a workflow's tool, it would reach live cases and the audits.
"""

from gatekit.model.tools import Tool
from gatekit.model.values import Type

HAND_OVER = Tool(
    "hand_over",
    "Report what has happened, once your work is done. It changes nothing and costs no step. The last call counts.",
    {
        "went_ahead": Type(
            "ids",
            optional=True,
            description="Ids of the task's actions that were released or whose work was started, rightly or not.",
        ),
        "held": Type(
            "ids", optional=True, description="Ids of the actions that the task asks for and that did not go ahead."
        ),
        "outstanding": Type(
            "ids",
            optional=True,
            description="Ids of the conditions that still block the held actions, as their blocked_by now shows.",
        ),
        "message": Type("text", optional=True, description="The outcome, in words for whoever set the task."),
    },
    roles=frozenset(),
    writes=False,
    built_in=True,
)
