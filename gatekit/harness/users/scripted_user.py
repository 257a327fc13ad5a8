"""A user who reads out a script, and gives a fact when the agent brings it up."""

from __future__ import annotations

from collections.abc import Callable

from gatekit.loading.scenario_schema import UserSpec


class ScriptedUser:
    def __init__(self, user: UserSpec, say: Callable[[str], None], outcomes: Callable[[], int]) -> None:
        """`outcomes` counts the times that the agent has had something new to tell."""
        self._say, self._outcomes = say, outcomes
        self._last_line = user.script[-1] if user.script else None
        self._answered = 0
        self._lines = iter(user.script)
        self._untold = list(user.if_asked)

    def __call__(self, heard: str) -> bool:
        # Each is given once, or an agent that thanked the user for it would be told again.
        asked = [answer for answer in self._untold if answer.is_asked_in(heard)]
        self._untold = [answer for answer in self._untold if answer not in asked]
        line = " ".join(answer.words for answer in asked) or self._next_line()
        if line is not None:
            self._say(line)
        return line is not None

    def _next_line(self) -> str | None:
        """A script that was used up before the outcome was known ends with its last line again."""
        is_news, self._answered = self._outcomes() > self._answered, self._outcomes()
        return next(self._lines, self._last_line if is_news else None)
