"""The public names. They are read and never imported, since some need packages that are not installed."""

import ast
from collections.abc import Iterator

from manual.markdown import described, fenced, table
from manual.source import ROOT, assignments, definition, parse

# Classes that a program is handed, and has no need to import.
_HANDED_OUT = {
    "Caller": "gatekit.live.engine",
    "Run": "gatekit.harness.runs.runner",
    "Problem": "gatekit.model.problems",
}
_MADE_BY_GATEKIT = {*_HANDED_OUT, "Episode", "LoadError"}
_INTERNAL = {"LoadError.of"}
_WIDTH = 80


def page() -> Iterator[str]:
    yield "# Python API"
    yield "These are the public names. Any other module, name or attribute may change between releases."
    modules = [f"gatekit.{path.stem}" for path in sorted(ROOT.glob("gatekit/[!_]*.py"))]
    for module in ("gatekit", *modules):
        tree = parse(module)
        public = next(each.value for name, each, _ in assignments(tree.body) if name == "__all__" and each.value)
        yield f"## Module `{module}`"
        yield described(module, ast.get_docstring(tree)).partition("\n")[0]
        for name in ast.literal_eval(public):
            yield from _entry(f"{module}.{name}", definition(module, name))
        if module == "gatekit":
            for name, home in _HANDED_OUT.items():
                yield from _entry(name, definition(home, name))


def _entry(title: str, node: ast.ClassDef | ast.FunctionDef) -> Iterator[str]:
    yield f"### `{title}`"
    if isinstance(node, ast.FunctionDef):
        yield _signature(node.name, node)
        yield described(title, ast.get_docstring(node))
        return
    methods = {each.name: each for each in node.body if isinstance(each, ast.FunctionDef)}
    if "__init__" in methods and node.name not in _MADE_BY_GATEKIT:
        yield _signature(node.name, methods["__init__"])
    yield described(title, ast.get_docstring(node))
    yield " ".join(f"It is a subclass of `{ast.unparse(base)}`." for base in node.bases)
    attributes = {
        name: (each.annotation, text) for name, each, text in assignments(node.body) if isinstance(each, ast.AnnAssign)
    }
    for name, method in methods.items():
        if "property" in map(ast.unparse, method.decorator_list) and method.returns:
            attributes[name] = (method.returns, ast.get_docstring(method))
    rows = (
        (f"`{name}`", f"`{ast.unparse(annotation)}`".replace(" | ", "` or `"), described(f"{title}.{name}", text))
        for name, (annotation, text) in attributes.items()
        if not name.startswith("_")
    )
    yield table(("Attribute", "Type", "Meaning"), rows)
    for name, method in methods.items():
        if not (name.startswith("_") or name in attributes or f"{node.name}.{name}" in _INTERNAL):
            yield f"#### `{node.name}.{name}`"
            yield _signature(name, method)
            yield described(f"{title}.{name}", ast.get_docstring(method))


def _signature(name: str, function: ast.FunctionDef) -> str:
    args = function.args
    positional = [*args.posonlyargs, *args.args]
    defaults = [None] * (len(positional) - len(args.defaults)) + args.defaults
    parts = [*map(_parameter, positional, defaults)]
    if args.posonlyargs:
        parts.insert(len(args.posonlyargs), "/")
    if args.vararg or args.kwonlyargs:
        parts.append(f"*{_parameter(args.vararg) if args.vararg else ''}")
    parts += map(_parameter, args.kwonlyargs, args.kw_defaults)
    if args.kwarg:
        parts.append(f"**{_parameter(args.kwarg)}")
    parts = [part for part in parts if part != "self"]
    returns = f" -> {ast.unparse(function.returns)}" if function.returns and function.name != "__init__" else ""
    text = f"{name}({', '.join(parts)}){returns}"
    if len(text) > _WIDTH:
        text = "\n".join([f"{name}(", *(f"    {part}," for part in parts), f"){returns}"])
    return fenced(text, "python")


def _parameter(arg: ast.arg, default: ast.expr | None = None) -> str:
    return ast.unparse(arg) + (f" = {ast.unparse(default)}" if default else "")
