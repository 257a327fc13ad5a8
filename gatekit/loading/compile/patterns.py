"""Compiles a pattern over rows or arguments."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from gatekit.loading.source import Place
from gatekit.model.matching import Pattern, Test, compile_tests
from gatekit.model.values import Fields


def compile_pattern(place: Place, written: Mapping[str, Any], fields: Fields, what: str = "field") -> Pattern:
    tests: list[tuple[str, Test]] = []
    for name, value in written.items():
        if (place / name).known(what, name, fields):
            with (place / name).catching():
                tests.extend((name, test) for test in compile_tests(fields[name], value))
    return Pattern(tuple(tests))
