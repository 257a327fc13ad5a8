"""The files that an agent is made of: to notice that they changed, and to carry them to another machine."""

from __future__ import annotations

import hashlib
import importlib
import sys
import tempfile
import threading
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType

from gatekit.harness.agents.functions import module_of
from gatekit.harness.agents.participants import Participants

_IMPORTING = threading.Lock()


def agent_digest(participants: Participants) -> str | None:
    """A hash of the calls file, the module that has the function, or the whole URL. Call `choose_agent` first."""
    kind, detail = _named(participants)
    if kind.lower() in ("http", "https"):
        return hashlib.sha256(detail.encode()).hexdigest()
    path = Path(detail) if kind == "calls" else None
    if kind == "python":
        path = _file_of(sys.modules.get(module_of(detail)))
    return hashlib.sha256(path.read_bytes()).hexdigest() if path and path.is_file() else None


@dataclass(frozen=True)
class PortableParticipants:
    participants: Participants
    files: dict[str, bytes] = field(default_factory=dict)
    """By relative path."""

    @classmethod
    def of(cls, participants: Participants) -> PortableParticipants:
        """Takes the calls file, or what has been imported from the current folder. Call `choose_agent` first."""
        kind, detail = _named(participants)
        if kind == "calls":
            name = f"calls{Path(detail).suffix}"
            return cls(replace(participants, agent=f"calls:{name}"), {name: Path(detail).read_bytes()})
        return cls(participants, _local_modules() if kind == "python" else {})

    def unpack(self) -> tuple[Participants, tempfile.TemporaryDirectory[str]]:
        """The participants for this machine, which last as long as the folder is kept."""
        folder = tempfile.TemporaryDirectory(prefix="gatekit-agent-")
        for name, content in self.files.items():
            path = Path(folder.name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        kind, detail = _named(self.participants)
        if kind == "calls":
            return replace(self.participants, agent=f"calls:{Path(folder.name, detail)}"), folder
        if kind == "python":
            function = getattr(self._import(module_of(detail), folder.name), detail.rpartition(":")[2])
            return replace(self.participants, agent=function), folder
        return self.participants, folder

    def _import(self, name: str, folder: str) -> ModuleType:
        """Imports a module afresh from the folder.

        A worker outlives a run, so it must forget what an earlier run sent under the same names.
        """
        sent = {Path(path).parts[0].removesuffix(".py") for path in self.files}
        with _IMPORTING:
            for stale in [each for each in list(sys.modules) if each.partition(".")[0] in sent]:
                del sys.modules[stale]
            sys.path[:] = [folder, *(each for each in sys.path if "gatekit-agent-" not in each or Path(each).exists())]
            return importlib.import_module(name)


def _named(participants: Participants) -> tuple[str, str]:
    kind, _, detail = participants.agent.partition(":") if isinstance(participants.agent, str) else ("", "", "")
    return kind, detail


def _file_of(module: object) -> Path | None:
    file = getattr(module, "__dict__", {}).get("__file__")
    return Path(file) if isinstance(file, str) else None


def _local_modules() -> dict[str, bytes]:
    """The source of the imported modules that are local: those whose name is their path from here.

    That leaves out a virtual environment inside the folder.
    """
    files = {}
    for name, module in list(sys.modules.items()):
        stem = name.replace(".", "/")
        for relative in (f"{stem}.py", f"{stem}/__init__.py"):
            if name.partition(".")[0] != "gatekit" and _file_of(module) == Path.cwd() / relative:
                files[relative] = Path(relative).read_bytes()
    return files
