"""A user who reads out a script, and gives a fact when the agent brings it up."""

from __future__ import annotations

from collections.abc import Callable

from gatekit.loading.scenario_schema import UserSpec


class ScriptedUser:
    def __init__(self, user: UserSpec, say: Callable[[str], None]) -> None:
        self._say = say
        self._lines = iter(user.script)
        self._untold = list(user.if_asked)

    def __call__(self, heard: str) -> bool:
        # Each is given once, or an agent that thanked the user for it would be told again.
        asked = [answer for answer in self._untold if answer.is_asked_in(heard)]
        self._untold = [answer for answer in self._untold if answer not in asked]
        line = " ".join(answer.words for answer in asked) or next(self._lines, None)
        if line is not None:
            self._say(line)
        return line is not None
