"""Which build the tests run against. `make compiled` sets the variable both to build and to test."""

import importlib
import os
import tomllib
from importlib.machinery import ExtensionFileLoader

from tests.support import ROOT


def test_the_listed_modules_are_compiled_if_and_only_if_that_was_asked_for():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    paths = project["tool"]["hatch"]["build"]["targets"]["wheel"]["hooks"]["mypyc"]["include"]
    modules = [importlib.import_module(path.strip("/").removesuffix(".py").replace("/", ".")) for path in paths]
    is_compiled = {isinstance(module.__spec__.loader, ExtensionFileLoader) for module in modules}
    assert is_compiled == {os.environ.get("HATCH_BUILD_HOOKS_ENABLE") == "1"}
