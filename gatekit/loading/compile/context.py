"""What each part of a workflow is compiled against."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from gatekit.loading.source import Place
from gatekit.loading.workflow_schema import WorkflowSpec
from gatekit.model.expressions import Expression, Names, Vocabulary, compile_expression
from gatekit.model.values import Fields, Type


@dataclass(frozen=True)
class Context:
    top: Place
    spec: WorkflowSpec
    vocabulary: Vocabulary
    evidence_fields: dict[str, Fields] = field(default_factory=dict)
    """For each kind of condition that has evidence, its document's fields, once the documents are compiled."""

    @cached_property
    def kinds(self) -> Collection[str]:
        return dict.fromkeys([*self.spec.conditions, *self.spec.actions])

    def unit_type(self, kinds: Iterable[str]) -> Type | None:
        """The type of `unit` for these kinds of condition. None if none has `per`."""
        fields = self.vocabulary.tables["cases"].fields
        lists = [fields.get(per) for kind in kinds if (per := self.spec.conditions[kind].per)]
        names = {each.of.name if each and each.of else "text" for each in lists}
        return None if not names else Type(names.pop() if len(names) == 1 else "text")

    def roles(self, place: Place, names: list[str]) -> frozenset[str]:
        return frozenset(place.all_known("role", names, self.vocabulary.roles))


def expression(place: Place, text: str | None, names: Names, wanted: Type | None = None) -> Expression | None:
    """None if it was left out, or if it has a fault, which is then reported."""
    if text is not None:
        with place.catching():
            return compile_expression(text, names, wanted)
    return None


def predicate(place: Place, text: str | None, names: Names) -> Expression | None:
    return expression(place, text, names, Type("boolean"))
