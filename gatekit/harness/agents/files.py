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
from gatekit.harness.agents.participants import Cast

_IMPORTING = threading.Lock()


def agent_digest(cast: Cast) -> str | None:
    """Of the calls file, the module that has the function, or the whole URL. Call `choose_agent` first."""
    kind, detail = _named(cast)
    if kind in ("http", "https"):
        return hashlib.sha256(detail.encode()).hexdigest()
    path = Path(detail) if kind == "calls" else None
    if kind == "python":
        path = _file_of(sys.modules.get(module_of(detail)))
    return hashlib.sha256(path.read_bytes()).hexdigest() if path and path.is_file() else None


@dataclass(frozen=True)
class PortableCast:
    cast: Cast
    files: dict[str, bytes] = field(default_factory=dict)
    """By relative path."""

    @classmethod
    def of(cls, cast: Cast) -> PortableCast:
        """Takes the calls file, or what has been imported from the current folder. Call `choose_agent` first."""
        kind, detail = _named(cast)
        if kind == "calls":
            name = f"calls{Path(detail).suffix}"
            return cls(replace(cast, agent=f"calls:{name}"), {name: Path(detail).read_bytes()})
        return cls(cast, _local_modules() if kind == "python" else {})

    def unpack(self) -> tuple[Cast, tempfile.TemporaryDirectory[str]]:
        """A cast for this machine, which lasts as long as the folder is kept."""
        folder = tempfile.TemporaryDirectory(prefix="gatekit-agent-")
        for name, content in self.files.items():
            path = Path(folder.name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        kind, detail = _named(self.cast)
        if kind == "calls":
            return replace(self.cast, agent=f"calls:{Path(folder.name, detail)}"), folder
        if kind == "python":
            function = getattr(self._import(module_of(detail), folder.name), detail.rpartition(":")[2])
            return replace(self.cast, agent=function), folder
        return self.cast, folder

    def _import(self, name: str, folder: str) -> ModuleType:
        """A worker outlives a run, so it must forget what an earlier run sent under the same names."""
        sent = {Path(path).parts[0].removesuffix(".py") for path in self.files}
        with _IMPORTING:
            for stale in [each for each in list(sys.modules) if each.partition(".")[0] in sent]:
                del sys.modules[stale]
            sys.path[:] = [folder, *(each for each in sys.path if "gatekit-agent-" not in each or Path(each).exists())]
            return importlib.import_module(name)


def _named(cast: Cast) -> tuple[str, str]:
    kind, _, detail = cast.agent.partition(":") if isinstance(cast.agent, str) else ("", "", "")
    return kind, detail


def _file_of(module: object) -> Path | None:
    file = getattr(module, "__dict__", {}).get("__file__")
    return Path(file) if isinstance(file, str) else None


def _local_modules() -> dict[str, bytes]:
    """Those whose name is their path from here. That leaves out a virtual environment inside the folder."""
    files = {}
    for name, module in list(sys.modules.items()):
        stem = name.replace(".", "/")
        for relative in (f"{stem}.py", f"{stem}/__init__.py"):
            if name.partition(".")[0] != "gatekit" and _file_of(module) == Path.cwd() / relative:
                files[relative] = Path(relative).read_bytes()
    return files
