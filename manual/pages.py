"""The generated pages. Each maker yields its page's Markdown, a block at a time."""

from collections.abc import Callable, Iterator

from manual import commands, findings, http_api, keys, limits, python_api, tools
from manual.source import ROOT

FOLDER = ROOT / "docs" / "reference"
PAGES: dict[str, Callable[[], Iterator[str]]] = {
    "commands.md": commands.page,
    "findings.md": findings.page,
    "http.md": http_api.page,
    "limits.md": limits.page,
    "log-map-keys.md": keys.log_map_page,
    "python.md": python_api.page,
    "scenario-keys.md": keys.scenario_page,
    "settings-keys.md": keys.settings_page,
    "tools.md": tools.page,
    "workflow-keys.md": keys.workflow_page,
}
_NOTICE = "<!-- Generated from the code by `make docs`. Edit the docstrings and help texts, and run it again. -->"


def render(name: str) -> str:
    return "\n\n".join(filter(None, [_NOTICE, *PAGES[name]()])) + "\n"
