"""Compiles `sees`: which cases each listed role can see, and the indexes that find them."""

from __future__ import annotations

import ast

from gatekit.loading.compile.context import Context, predicate
from gatekit.model.tables import Index, Key, Record
from gatekit.model.values import Type
from gatekit.model.workflow import Sees


def compile_sees(context: Context) -> dict[str, Sees]:
    vocabulary, rules = context.vocabulary, {}
    for role, text in context.spec.sees.items():
        place = context.top / "sees" / role
        that = predicate(place, text, vocabulary.names(case=True, actor=True))
        if place.known("role", role, vocabulary.roles) and that:
            names, fields = _fields_naming_actor(that.tree), vocabulary.tables["cases"].fields
            finders = None if names is None else tuple(_finder(context, name, fields[name]) for name in names)
            rules[role] = Sees(that, finders)
    return rules


def _fields_naming_actor(tree: ast.expr) -> list[str] | None:
    """Fields of the case, one of which must hold the actor's name for the expression to be true. None if unknown."""
    if isinstance(tree, ast.BoolOp):
        parts = [_fields_naming_actor(each) for each in tree.values]
        if isinstance(tree.op, ast.And):
            return next(filter(None, parts), None)
        return [name for part in parts for name in part or ()] if all(parts) else None
    if not isinstance(tree, ast.Compare) or len(tree.ops) != 1:
        return None
    left, right = ast.unparse(tree.left), ast.unparse(tree.comparators[0])
    if isinstance(tree.ops[0], ast.Eq) and right == "actor.id":
        left, right = right, left
    record, _, name = right.partition(".")
    is_named = isinstance(tree.ops[0], ast.Eq | ast.In) and (left, record) == ("actor.id", "case")
    return [name] if is_named and name.isidentifier() else None


def _finder(context: Context, name: str, declared: Type) -> tuple[Index, Type]:
    item = declared.of or declared

    def keys(case: Record) -> list[Key]:
        values = case.get(name) or () if declared.of else [case.get(name)]
        return [(key,) for key in dict.fromkeys(item.key(each) for each in values if each is not None)]

    index = Index(f"cases by each {name}", "cases", keys, (name,))
    return context.vocabulary.indexes.setdefault(index.name, index), item
