"""Which column is the case, which the activity, and which the time."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from gatekit.audit.logs.readers.rows import Row, lifecycle_of
from gatekit.loading.workflow_schema import ColumnsSpec
from gatekit.model.problems import Fault, listed, quote, suggest
from gatekit.model.text import text_key

_BEGAN = "start timestamp, time:start, start time, started at, start date, start"
_ENDED = "complete timestamp, end timestamp, completion time, complete time, end time, completed at, end date, end"
# The likeliest first.
_USUAL = {
    "case": "case:concept:name, case id, case, case:id, case ref, case reference, case number, case no, case key, "
    "case name, case identifier, trace id, trace, process instance id",
    "activity": "concept:name, activity, activity name, event name, event, task, task name, action, event type, step",
    "time": "time:timestamp, timestamp, event timestamp, event time, date time, occurred at, "
    f"{_ENDED}, time, event date, date, at, when, ts, created at, {_BEGAN}",
    "transition": "lifecycle:transition, lifecycle",
    "state": "lifecycle:state",
    "instance": "concept:instance, activity instance, activity instance id",
}
_NEEDED = ("case", "activity", "time")


@dataclass(frozen=True)
class Layout:
    """The place of each column in a row."""

    headings: tuple[str, ...]
    case: int
    activity: int
    time: int
    transition: int | None = None
    began: int | None = None
    instance: int | None = None
    clock: int | None = None
    """The time of day, where `time` holds only the date."""
    state: int | None = None
    further: tuple[int | None, ...] = ()
    """Of `further_headings`."""

    @cached_property
    def places(self) -> tuple[int | None, ...]:
        return self.case, self.activity, self.time, self.transition, self.began, self.instance, self.clock, self.state

    def row(self, number: int, cells: Sequence[str]) -> Row:
        case, activity, time, transition, began, instance, clock, state = _at(cells, self.places)
        further = _at(cells, self.further) if self.further else ()
        time = f"{time} {clock}" if time and clock else time
        return Row(number, case, activity, time, lifecycle_of(transition, state), began, instance, further)

    @cached_property
    def essentials(self) -> tuple[str, ...]:
        """The headings of the case, the activity and the time, however they are spelt."""
        return tuple(_key(self.headings[place]) for place in (self.case, self.activity, self.time))

    def is_repeated_in(self, cells: Sequence[str]) -> bool:
        """Whether a row repeats the headings, as where two exports were joined."""
        return all(
            place < len(cells) and _key(cells[place]) == _key(self.headings[place])
            for place in (self.time, self.case, self.activity)
        )

    def __str__(self) -> str:
        parts = ("case", "activity", "time", "lifecycle", "start of work", "instance", "time of day", "lifecycle state")
        named = (
            f"{part} from {quote(self.headings[place])}"
            for part, place in zip(parts, self.places, strict=True)
            if place is not None
        )
        return f"Read the {listed(named)}."


def _at(cells: Sequence[str], places: Iterable[int | None]) -> list[str]:
    return ["" if place is None or place >= len(cells) else cells[place].strip() for place in places]


def further_headings(named: ColumnsSpec) -> dict[str, str]:
    """The headings of the case's fields and then of an agreed date, each by its key under `log.columns`."""
    fields = {f"fields.{field}": heading for field, heading in named.fields.items()}
    return fields | ({"due": named.due} if named.due else {})


def layout_of(headings: Sequence[str], named: ColumnsSpec, *, sparse: bool = False) -> Layout:
    """`sparse` is for a format in which a row leaves out the further columns that it has no value for."""
    headings = tuple(heading.strip() for heading in headings)
    found = {part: _place(headings, part, named) for part in _NEEDED}
    if missing := [part for part, place in found.items() if place is None]:
        raise _missing(headings, missing, named)
    case, activity, time = places = [place for place in found.values() if place is not None]
    if len(set(places)) < len(places):
        raise Fault("one column cannot be two of the case, the activity and the time", "Check 'log.columns'.")
    transition, began, clock = _first(headings, _USUAL["transition"]), None, None
    if not named.time and _key(headings[time]) in ("time", "eventtime"):
        if (date := _first(headings, "event date, date")) is not None:
            time, clock = date, time
    elif not named.time and time == _first(headings, _ENDED):
        began = _first(headings, _BEGAN)
    elif not named.time and time == _first(headings, "time:timestamp"):
        # Beside this one, a plain "start date" is likelier to be the case's than the activity's.
        began = _first(headings, "start timestamp")
    state = _first(headings, _USUAL["state"])
    instance = None if transition is None and state is None else _first(headings, _USUAL["instance"])
    further = []
    for key, name in further_headings(named).items():
        further.append(_headed(headings, name))
        if further[-1] is None and not sparse:
            raise _not_headed(headings, name, key)
    layout = Layout(headings, case, activity, time, transition, began, instance, clock, state, tuple(further))
    for heading in (headings[place] for place in (*layout.places, *further) if place is not None):
        if list(map(text_key, headings)).count(text_key(heading)) > 1:
            raise Fault(f"two columns are headed {quote(heading)}", "Rename or remove one.")
    return layout


def likeness(cells: Sequence[str], named: ColumnsSpec) -> tuple[int, int]:
    """How much a row looks like the headings. The greatest is the likeliest."""
    return sum(_place(cells, part, named) is not None for part in _NEEDED), min(3, sum(map(bool, cells)))


def likeliest(rows: Iterable[Sequence[str]], named: ColumnsSpec) -> int:
    """Which of these rows holds the headings: the first that has them all, or else the nearest to that."""
    scores = []
    for cells in rows:
        scores.append(likeness(cells, named))
        if scores[-1][0] == len(_NEEDED):
            break
    return scores.index(max(scores))


def has_all(cells: Sequence[str], named: ColumnsSpec) -> bool:
    return likeness(cells, named)[0] == len(_NEEDED)


def _key(heading: str) -> str:
    return "".join(filter(str.isalnum, text_key(heading[:200])))


def _place(headings: Sequence[str], part: str, named: ColumnsSpec) -> int | None:
    name = getattr(named, part)
    return _first(headings, _USUAL[part]) if name is None else _headed(headings, name)


def _headed(headings: Sequence[str], name: str) -> int | None:
    return next((n for n, heading in enumerate(headings) if text_key(heading) == text_key(name)), None)


def _first(headings: Sequence[str], spellings: str) -> int | None:
    keys = list(map(_key, headings))
    wanted = spellings.replace(" ", "").replace(":", "").split(",")
    return next((keys.index(key) for key in wanted if key in keys), None)


def _not_headed(headings: Sequence[str], name: str, key: str) -> Fault:
    present = [heading[:60] for heading in headings if heading]
    return Fault(f"no column is headed {quote(name)}, which log.columns.{key} names", suggest(name, present))


def _missing(headings: Sequence[str], parts: list[str], named: ColumnsSpec) -> Fault:
    present = [heading[:60] for heading in headings if heading]
    for part in parts:
        if name := getattr(named, part):
            return _not_headed(headings, name, part)
    example = ", ".join(f"{part}: HEADING" for part in parts)
    return Fault(
        f"no column for the {listed(parts, 'or')} among {', '.join(map(quote, present[:12])) or 'no headings'}",
        f"Name it in the workflow, as log.columns: {{{example}}}.",
    )
