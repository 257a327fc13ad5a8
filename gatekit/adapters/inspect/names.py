"""The names under which Inspect finds our task, solvers, scorers and metrics."""

from inspect_ai._util.registry import registry_add, registry_info, registry_name


def registered(name: str) -> str:
    """What to give a decorator so that the object is `gatekit/NAME` however gatekit was installed.

    Inspect adds the prefix only for a package that it knows, and misses an editable one whose distribution
    has another name.
    """
    return name if registry_name(registered, name) != name else f"gatekit/{name}"


def register_without_prefix(scorer: object, name: str) -> None:
    """A log names a scorer without its package, and `inspect score` looks for just that name."""
    registry_add(scorer, registry_info(scorer).model_copy(update={"name": name}))
