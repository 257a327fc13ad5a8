"""A person as the agent: one line is one call, or something said."""

from __future__ import annotations

import contextlib
import io
import shlex
import sys
from collections.abc import Iterator
from typing import Any

from rich.console import Console

from gatekit.cli.live_arguments import read_arguments
from gatekit.core.events import reply_to
from gatekit.harness.brief_scenario import duties
from gatekit.harness.trial import Trial, TrialOver
from gatekit.model.problems import Fault, LoadError, listed
from gatekit.model.scenario import AGENT
from gatekit.model.tools import Tool
from gatekit.report.terminal.console import indented, table, text
from gatekit.report.terminal.live import print_reply

_HELP = {
    "TOOL VALUE... NAME=VALUE...": "Call a tool. Bare values fill its parameters in order. Quote one with spaces.",
    "TOOL {JSON}": "The same, with the arguments as JSON.",
    "say WORDS": "Speak to the user.",
    "tools [TOOL]": "List the tools, or describe one.",
    "brief": "Read the policy, the checks and the rules.",
    "help": "Show this.",
    "done": "Finish, and see the scores.",
}
_COMMANDS = ("say", "tools", "brief", "help", "done")
# What a line picks up on its way through a word processor or a web page.
_AS_TYPED = str.maketrans("\u00a0\u201c\u201d", ' ""')


class Terminal:
    def __init__(self, trial: Trial, out: Console) -> None:
        self._trial, self._out = trial, out
        self._tools = {tool.name: tool for tool in trial.scenario.agents_tools}

    def play(self) -> None:
        scenario = self._trial.scenario
        self._out.print(text(f"{scenario.workflow.title}. Your role is {scenario.role}.\n", "bold"))
        self._out.print(text(f"{scenario.workflow.policy.strip()}\n"))
        if asked := "\n".join(duties(scenario)):
            self._out.print(text(f"{asked}\n"))
        self._help()
        self._show_heard(scenario.task.strip())
        self._show_heard(self._trial.hear(AGENT))
        with contextlib.suppress(TrialOver):
            for line in self._lines():
                try:
                    self._take(line)
                except (Fault, LoadError) as slip:  # A slip of the keys is not a step.
                    self._out.print(text(slip, "yellow"))
                if self._trial.ended_by:
                    return

    def _lines(self) -> Iterator[str]:
        typed = sys.stdin.isatty()
        if typed:
            _complete([*self._tools, *_COMMANDS])
        elif isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace", newline=None)
        while True:
            prompt = f"[{self._trial.steps}/{self._trial.scenario.max_steps}] > "
            self._out.print()
            try:
                line = input(prompt if typed else "").lstrip("\ufeff").strip()
            except EOFError:
                return
            if not typed:
                self._out.print(text(prompt + line, "bold"))
            if line and not line.startswith("#"):
                yield line

    def _take(self, line: str) -> None:
        word, rest = [*line.split(None, 1), ""][:2]
        # A workflow's tool wins over a command of the same name, which is then written /done.
        match None if word in self._tools else word.removeprefix("/"):
            case "say" if rest:
                self._show_heard(self._trial.tell(rest) or "(has no more to say)")
            case "tools":
                self._list_tools(rest)
            case "brief":
                self._out.print(text(self._trial.brief))
            case "help" | "say":
                self._help()
            case "done":
                self._trial.end("agent")
            case _:
                self._call(word, rest)

    def _call(self, name: str, rest: str) -> None:
        trial, workflow = self._trial, self._trial.scenario.workflow
        if name not in (*trial.scenario.callable_tools, *self._tools):
            raise Fault.unknown("tool or command", name, [*self._tools, *_COMMANDS])
        event = trial.call(trial.agent, name, _arguments(self._tools.get(name) or workflow.tools[name], rest))
        print_reply(self._out, workflow, reply_to(event))
        self._show_heard(trial.hear(AGENT))

    def _show_heard(self, heard: str | None) -> None:
        if heard:
            self._out.print(text(f"\nUser: {heard}", "cyan"))

    def _help(self) -> None:
        lines = table("", "")
        for form, meaning in _HELP.items():
            lines.add_row(text(form, "bold"), text(meaning))
        self._out.print(indented(lines))

    def _list_tools(self, name: str) -> None:
        if name and name not in self._tools:
            raise Fault.unknown("tool", name, self._tools)
        lines = table("", "")
        for tool in [self._tools[name]] if name else self._tools.values():
            params = (f"[{param}]" if declared.optional else param for param, declared in tool.params.items())
            lines.add_row(text(tool.name, "bold"), text(f"{' '.join(params)}\n{tool.description}".strip()))
        for param, declared in self._tools[name].params.items() if name else ():
            lines.add_row(text(f"  {param}"), text(listed(declared.one_of or (), "or") or declared))
        self._out.print(indented(lines))


def _arguments(tool: Tool, written: str) -> dict[str, Any]:
    if written.startswith("{"):
        return read_arguments(tool, [], written)
    try:
        words = shlex.split(written.translate(_AS_TYPED))
    except ValueError:
        raise Fault("a quote is not closed", "Put double quotes round a value with a space or an apostrophe.") from None
    pairs, names = [], iter(tool.params)
    for word in words:
        name, equals, _ = word.partition("=")
        if equals and name.partition(".")[0].isidentifier():
            pairs.append(word)
        elif param := next(names, None):
            pairs.append(f"{param}={word}")
        else:
            raise Fault(f"too many values for {tool.name}", "Put quotes round one that has spaces.")
    return read_arguments(tool, pairs, None)


def _complete(words: list[str]) -> None:
    """Turns on tab completion. Line editing and history come with the import."""
    with contextlib.suppress(ImportError):
        import readline

        readline.set_completer(lambda start, n: [*(f"{w} " for w in words if w.startswith(start)), None][n])
        readline.parse_and_bind("tab: complete")
