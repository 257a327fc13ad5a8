"""Writes YAML that `yaml_reader` reads back as it was."""

from __future__ import annotations

import re
from typing import Any

import yaml

_NO_FOLDING = 1_000_000
# Line ends and hard spaces, which the reader would otherwise take for layout.
_NEEDS_ESCAPE = re.compile("[\x85\u2028\u2029\u00a0\u2007\u202f]")


def write_yaml(data: Any, layout: Any = yaml.SafeDumper, *, width: int = _NO_FOLDING) -> str:
    """Keys keep their order, nothing becomes an alias, and text of several lines is a block.

    `layout` is a dumper, whose representers may lay out mappings and lists.
    """

    class Dumper(layout):  # type: ignore[misc]
        def ignore_aliases(self, data: object) -> bool:
            return True

        def represent_str(self, text: str) -> Any:
            style = '"' if _NEEDS_ESCAPE.search(text) else "|" if "\n" in text else None
            return self.represent_scalar("tag:yaml.org,2002:str", text, style)

    Dumper.add_representer(str, Dumper.represent_str)
    text = yaml.dump(data, Dumper=Dumper, sort_keys=False, default_flow_style=None, allow_unicode=True, width=width)
    return _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
