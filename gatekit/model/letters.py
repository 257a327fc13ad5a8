"""Letters: templates in a small part of Jinja's language, and the values that each kind may use.

A template has values, `if` and one level of `for`, and is given only text and short lists. It can call and compute
nothing, so its size bounds its time.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from jinja2 import Template, TemplateSyntaxError, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from gatekit.model import limits
from gatekit.model.notices import NoticeKind
from gatekit.model.problems import Fault, quote

# Text is "", a mapping has the shape of each of its values, and a list has the shape of an item.
Shape = str | Mapping[str, "Shape"] | list["Shape"]

_IN_EVERY_LETTER = ("workflow", "date", "title", "kind", "unit")
_OWN_VALUES: Mapping[NoticeKind, Mapping[str, Shape]] = {
    NoticeKind.REFERRAL: {
        **dict.fromkeys(("actor", "reason", "reason_code", "note"), ""),
        "failed_checks": [{"text": "", "reason_code": ""}],
    },
    NoticeKind.QUESTION: {"actor": "", "to": "", "question": ""},
    NoticeKind.RELEASE: {"actor": ""},
    NoticeKind.HALT: {name: [{"id": "", "title": "", "status": ""}] for name in ("blocked_by", "awaiting_decision")},
    NoticeKind.EXPIRING: {"due": "", "renewal_pauses": ""},
    NoticeKind.OVERDUE: {"due": "", "clock": ""},
}

_HEADING = "{{ workflow }}\nCase {{ case.id }}\n{{ date }}\n\n"
DEFAULT_SUBJECTS: Mapping[NoticeKind, str] = {
    NoticeKind.REFERRAL: "{{ case.id }}: {{ title }} has been referred back",
    NoticeKind.QUESTION: "{{ case.id }}: a question for the {{ to }}",
    NoticeKind.RELEASE: "{{ case.id }}: {{ title }} has been released",
    NoticeKind.HALT: "{{ case.id }}: {{ title }} has been halted",
    NoticeKind.EXPIRING: "{{ case.id }}: {{ title }} is valid only until {{ due }}",
    NoticeKind.OVERDUE: "{{ case.id }}: the {{ clock }} clock is overdue",
}
DEFAULT_BODIES: Mapping[NoticeKind, str] = {
    NoticeKind.REFERRAL: _HEADING
    + """\
This condition has been referred back, and is not yet met: {{ title }}.
{% if reason %}

{{ reason }}
{% endif %}
{% if failed_checks %}

These checks were not passed:

{% for check in failed_checks %}
- {{ check.text }}
{% endfor %}
{% endif %}
{% if note %}

Note{% if actor %} from {{ actor }}{% endif %}:

{{ note }}
{% endif %}

Please put this right, and quote {{ case.id }} when you reply.
""",
    NoticeKind.QUESTION: _HEADING
    + """\
{{ actor }} asks the {{ to }}{% if title %}, about {{ title }}{% endif %}:

{{ question }}
""",
    NoticeKind.RELEASE: _HEADING + "This work has been released by {{ actor }}, and may start: {{ title }}.\n",
    NoticeKind.HALT: _HEADING
    + """\
This work has been halted, and must stop: {{ title }}.
{% if blocked_by %}

It is blocked by:

{% for blocker in blocked_by %}
- {{ blocker.title }}: {{ blocker.status or "not ready" }}
{% endfor %}
{% endif %}
{% for condition in awaiting_decision %}

A newer document has come in for {{ condition.title }}, and awaits an officer's decision.
{% endfor %}

It needs a new release before it can go on.
""",
    NoticeKind.EXPIRING: _HEADING
    + """\
The evidence for this condition is valid only until {{ due }}: {{ title }}.

Work that needs it cannot go on after that, unless new evidence has been accepted.
{% if renewal_pauses %}

A newer document replaces the present one as soon as it is on the case, even if it passes every check.
Work then pauses until an officer accepts the new one and releases the work again, so agree when to send it.
{% endif %}
""",
    NoticeKind.OVERDUE: _HEADING
    + "The {{ clock }} clock{% if title %} of {{ title }}{% endif %} is overdue. Its last day was {{ due }}.\n",
}

_PLAIN = (nodes.Template, nodes.Output, nodes.If, nodes.CondExpr, nodes.And, nodes.Or, nodes.Not, nodes.Compare)
_NOT_ALLOWED: Mapping[type, str] = {
    nodes.Filter: "a filter",
    nodes.Call: "a call",
    nodes.Const: "a value without quotes",
}
_COMPARISONS = ("eq", "ne")
_ALLOWED = "A letter has {{ values }}, {% if %} with ==, !=, and, or and not, and {% for %}."


class _Environment(ImmutableSandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """Never Python's own attribute, even for a field that is called `items`."""
        return obj[attribute]


_ENVIRONMENT = _Environment(trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True)
_ENVIRONMENT.globals.clear()


class TemplateFault(Fault):
    def __init__(self, line: int, fault: Fault) -> None:
        super().__init__(fault.cause, fault.suggestion, name=fault.name)
        self.line = line
        """Within the template, from 1."""


def values_of(kind: NoticeKind, case_fields: Iterable[str]) -> Mapping[str, Shape]:
    case = dict.fromkeys(("id", "status", "owner", *case_fields), "")
    return {"case": case, **dict.fromkeys(_IN_EVERY_LETTER, ""), **_OWN_VALUES[kind]}


def faults_in(template: str, values: Mapping[str, Shape]) -> list[TemplateFault]:
    if len(template) > limits.TEMPLATE_CHARACTERS:
        cause = f"the template is longer than the limit of {limits.TEMPLATE_CHARACTERS:,} characters"
        return [TemplateFault(1, Fault(cause, "Shorten it."))]
    try:
        faults = list(_faults(_ENVIRONMENT.parse(template), values, in_loop=False))
        if not faults:
            _compiled(template)
    except TemplateSyntaxError as error:
        cause = f"the template cannot be read: {str(error.message).rstrip('.')}"
        return [TemplateFault(error.lineno, Fault(cause, _ALLOWED))]
    except (RecursionError, MemoryError, SyntaxError, ValueError):  # Python's compiler has limits of its own.
        return [TemplateFault(1, Fault("the template is too complicated", "Nest it less deeply."))]
    return faults


def _faults(node: nodes.Node, values: Mapping[str, Shape], *, in_loop: bool) -> Iterator[TemplateFault]:
    inner: Iterable[nodes.Node] = ()
    try:
        match node:
            case nodes.TemplateData() | nodes.Const(value=str()):
                pass
            case nodes.Name() | nodes.Getattr() | nodes.Getitem():
                _shape(node, values)
            case nodes.For(target=nodes.Name(name=name), test=None, recursive=False):
                if in_loop:
                    raise Fault("a letter cannot have one loop inside another", "End the first with {% endfor %}.")
                if not isinstance(items := _shape(node.iter, values), list):
                    lists = [name for name, shape in values.items() if isinstance(shape, list)]
                    raise Fault("this is not a list", f"Loop over {lists[0]}." if lists else "This letter has none.")
                for each in node.body:
                    yield from _faults(each, {**values, name: items[0]}, in_loop=True)
                inner = node.else_
            case nodes.Operand(op=op) if op in _COMPARISONS:
                inner = [node.expr]
            case _ if isinstance(node, _PLAIN):
                inner = node.iter_child_nodes()
            case _:
                raise Fault(f"a letter cannot have {_NOT_ALLOWED.get(type(node), 'this')}", _ALLOWED)
    except Fault as fault:
        yield TemplateFault(node.lineno or getattr(node, "expr", node).lineno or 1, fault)
    for each in inner:
        yield from _faults(each, values, in_loop=in_loop)
    for each in node.nodes if isinstance(node, nodes.Output) else ():
        yield from _unprintable(each, values)


def _unprintable(node: nodes.Node, values: Mapping[str, Shape]) -> Iterator[TemplateFault]:
    """Whatever an expression might print must be text."""
    match node:
        case nodes.Or(left=one, right=other) | nodes.And(left=one, right=other):
            parts = [one, other]
        case nodes.CondExpr(expr1=one, expr2=maybe):
            parts = [one, *([maybe] if maybe else [])]
        case _:
            parts = []
            try:
                shape = _shape(node, values)
            except Fault:
                return
            if not isinstance(shape, str):
                advice = "Loop over it with {% for %}." if isinstance(shape, list) else f"It has: {', '.join(shape)}."
                yield TemplateFault(node.lineno, Fault("this is not text, so it cannot be printed", advice))
    for part in parts:
        yield from _unprintable(part, values)


def _shape(node: nodes.Node, values: Mapping[str, Shape]) -> Shape:
    match node:
        case nodes.Name(name=name):
            owner: Shape = values
        case nodes.Getattr(attr=name) | nodes.Getitem(arg=nodes.Const(value=str(name))):
            owner = _shape(node.node, values)
        case _:
            raise Fault("a letter cannot have this", _ALLOWED)
    if not isinstance(owner, Mapping):
        raise Fault(f"{'text' if isinstance(owner, str) else 'a list'} has no {quote(name)}", "Remove it.")
    if name not in owner:
        raise Fault.unknown("value", name, owner)
    return owner[name]


@functools.lru_cache(maxsize=64)
def _compiled(template: str) -> Template:
    return _ENVIRONMENT.from_string(template)


def fill(template: str, values: Mapping[str, Any], most: int) -> str:
    """A template that has no faults, with its values. Past `most` characters it is cut short."""
    pieces, length = [], 0
    for piece in _compiled(template).generate(values):
        pieces.append(piece)
        if (length := length + len(piece)) > most:
            break
    return cut("".join(pieces), most)


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
