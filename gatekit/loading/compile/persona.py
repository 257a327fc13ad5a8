"""Compiles a simulated user, from a scenario and from the persona file that it may name."""

from __future__ import annotations

from collections.abc import Callable, Collection
from pathlib import Path

from gatekit.loading.scenario_schema import PersonaSpec, ScenarioSpec, UserSpec
from gatekit.loading.schema import FORMAT_VERSION, check_version, validate
from gatekit.loading.source import Place, Source
from gatekit.model.problems import LoadError, quote
from gatekit.model.text import bare, contains

ReadPersona = Callable[[Path], Source]


def compile_persona(source: Source, roles: Collection[str] | None = None) -> PersonaSpec:
    """Raises `LoadError` with every problem in the file. `roles` are the workflow's, once a scenario names the file."""
    check_version(source, "persona")
    spec = validate(source, PersonaSpec, {"gatekit": str(FORMAT_VERSION)})
    if not (spec.persona.strip() or spec.user or source.problems):
        source.top.report("the file describes nobody", "Give it 'persona', 'user' or both.")
    _check_user(source.top / "user", spec.user, roles)
    source.raise_problems()
    return spec


def compile_user(
    top: Place, spec: ScenarioSpec, roles: Collection[str], read: ReadPersona
) -> tuple[UserSpec | None, str]:
    """The scenario's `user` and `persona`, each added to its persona file's."""
    _check_user(top / "user", spec.user, roles)
    if not spec.persona_file:
        return spec.user, spec.persona
    try:
        shared = compile_persona(read(top.beside(spec.persona_file)), roles)
    except LoadError as error:
        (top / "persona_file").adopt(error)
        return spec.user or UserSpec(), spec.persona
    user = _together(shared.user, spec.user) if shared.user and spec.user else shared.user or spec.user
    return user, _joined(shared.persona, spec.persona)


def _together(shared: UserSpec, own: UserSpec) -> UserSpec:
    """Where the two cannot both hold, the scenario's own wins."""
    topics = {bare(words) for answer in own.if_asked for words in answer.about}
    kept = [answer for answer in shared.if_asked if topics.isdisjoint(map(bare, answer.about))]
    return UserSpec(
        instructions=_joined(shared.instructions, own.instructions),
        script=own.script if "script" in own.model_fields_set else shared.script,
        role=own.role or shared.role,
        if_asked=[*kept, *own.if_asked],
        never_gives=[*dict.fromkeys([*shared.never_gives, *own.never_gives])],
    )


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, map(str.strip, texts)))


def _check_user(place: Place, user: UserSpec | None, roles: Collection[str] | None) -> None:
    if user is None:
        return
    if user.role and roles is not None:
        (place / "role").known("role", user.role, roles)
    for n, fact in enumerate(user.never_gives):
        _can_be_found(place / "never_gives" / n, fact)
    for n, answer in enumerate(user.if_asked):
        here = place / "if_asked" / n
        for m, words in enumerate(answer.about):
            _can_be_found(here / "about" / m, words)
        if _can_be_found(here / "fact", answer.fact) and not contains(answer.words, answer.fact):
            (here / "say").report(f"'say' lacks the fact {quote(answer.fact)}", "Put it in, or leave out 'say'.")


def _can_be_found(place: Place, text: str) -> bool:
    if not bare(text):
        place.report(f"{quote(text)} has no letter or digit", "Give the words that would be said.")
    return bool(bare(text))
