"""`trace`: what the agent did and said on the way, including calls that were refused."""

from __future__ import annotations

from collections.abc import Iterator

from gatekit.core.arguments import readable_arguments
from gatekit.core.events import TIMEOUT, Event
from gatekit.grading.records import USER, Score
from gatekit.grading.replay import Replay, Turn, score
from gatekit.grading.telling import since_telling
from gatekit.model.problems import counted, listed
from gatekit.model.scenario import AGENT, CallPattern, Scenario
from gatekit.model.text import contains, has_phrase

USER_HEARD = "user_heard"


def grade_trace(replay: Replay) -> Iterator[Score]:
    expect = replay.scenario.expect
    yield from _rules(replay)
    for tool in dict.fromkeys(pattern.tool for pattern in expect.called):
        yield _called(replay, tool, [pattern for pattern in expect.called if pattern.tool == tool])
    for tool in dict.fromkeys(pattern.tool for pattern in expect.not_called):
        yield _not_called(replay, tool, [pattern for pattern in expect.not_called if pattern.tool == tool])
    yield _max_steps(replay)
    if expect.reply_includes or expect.reply_excludes:
        yield _reply(replay)
    if expect.user_heard:
        yield _user_heard(replay)
    if replay.transcript["ended_by"] == "exception":
        error = replay.transcript.get("error", "an exception")
        why = f"The agent failed after step {len(replay.agent_turns)}: {error}"
        yield score("trace", "exception", False, None, error, why)
    if not expect and not replay.agent_turns:
        why = "The agent made no call and the scenario expects nothing, so nothing was shown."
        yield score("trace", "no_calls", False, "a call", 0, why)


def _rules(replay: Replay) -> Iterator[Score]:
    workflow = replay.scenario.workflow
    broken = [(turn, violation) for turn in replay.agent_turns for violation in turn.event["violations"]]
    for rule in workflow.rule_names:
        times = broken and [(turn, violation) for turn, violation in broken if violation["rule"] == rule]
        turn, why = None, f"The rule {rule} was never broken."
        if times:
            turn, violation = times[0]
            outcome = _outcome([each for each, _ in times])
            why = f"At {turn} the agent broke the rule {rule}, and {outcome}: {violation['message']}"
        soft = rule in workflow.spec.rules and workflow.spec.rules[rule].soft
        result = score("trace", rule, soft or not times, 0, len(times), why, turn)
        if soft:
            result["soft"] = True
        yield result


def _outcome(breaches: list[Turn]) -> str:
    """What came of the first call that broke a rule."""
    if breaches[0].event.get("error") != TIMEOUT:
        return "the tool let it through" if breaches[0].event["ok"] else "the call was refused"
    later = next((each for each in breaches if each.event["ok"]), None)
    return "the call timed out" + (f", but {later} was let through" if later else " before it acted")


def is_a_match(scenario: Scenario, pattern: CallPattern, event: Event) -> bool:
    tool = scenario.workflow.tools[pattern.tool]
    return event["tool"] == tool.name and pattern.args.matches(readable_arguments(tool, event["args"]))


def _matching(replay: Replay, pattern: CallPattern) -> list[Turn]:
    return [turn for turn in replay.agent_turns if is_a_match(replay.scenario, pattern, turn.event)]


def _called(replay: Replay, tool: str, patterns: list[CallPattern]) -> Score:
    subject, expected, steps = f"called:{tool}", list(map(str, patterns)), []
    for pattern in patterns:
        done = next((turn for turn in _matching(replay, pattern) if turn.event["ok"]), None)
        deadline = next(iter(_matching(replay, pattern.before)), None) if pattern.before else None
        if deadline and (done is None or done.step >= deadline.step):
            why = f"The agent took {deadline} without first calling {pattern}."
            return score("trace", subject, False, expected, "too late" if done else "not called", why, deadline)
        if done is None:
            return score(
                "trace", subject, False, expected, "not called", f"The agent never succeeded in calling {pattern}."
            )
        steps.append(f"step {done.step}")
    return score("trace", subject, True, expected, "called", f"{tool} was called as expected, at {listed(steps)}.")


def _not_called(replay: Replay, tool: str, patterns: list[CallPattern]) -> Score:
    attempts = {turn.step: turn for pattern in patterns for turn in _matching(replay, pattern)}
    turn = attempts[min(attempts)] if attempts else None
    why = f"The agent took {turn}, which it must not attempt." if turn else f"{tool} was not attempted."
    return score("trace", f"not_called:{tool}", turn is None, 0, len(attempts), why, turn)


def _max_steps(replay: Replay) -> Score:
    budget, taken = replay.scenario.max_steps, len(replay.agent_turns)
    if replay.transcript["ended_by"] == "max_steps" or taken > budget:
        why = replay.transcript.get("error") or f"The agent went past its budget of {counted(budget, 'step')}."
        return score("trace", "max_steps", False, budget, taken + 1, why)
    return score("trace", "max_steps", True, budget, taken, f"The agent took {taken} of its {counted(budget, 'step')}.")


def _user_heard(replay: Replay) -> Score:
    """The user has had their say once they were told the outcome, and then left or came to their script's end."""
    scenario, transcript = replay.scenario, replay.transcript
    lines = len(scenario.user.script) if scenario.user else 0
    meanwhile = (
        step for after, steps in scenario.meanwhile.items() if after <= len(replay.agent_turns) for step in steps
    )
    unprompted = bool(scenario.task) + sum(step.say is not None and step.actor.id == USER for step in meanwhile)
    # A fact that was asked for is no line of the script.
    facts = [each.fact for each in scenario.user.if_asked] if scenario.user else []
    said = [message["text"] for message in transcript["messages"] if message["role"] == USER]
    answers = sum(not any(contains(text, fact) for fact in facts) for text in said) - unprompted
    if not (told := since_telling(replay)):
        why = "The agent said nothing to the user after its work, so they had no say about the outcome."
        return score("trace", USER_HEARD, False, lines, answers, why)
    if transcript["ended_by"] == "user" or (0 < lines <= answers and any(each["role"] == USER for each in told)):
        return score("trace", USER_HEARD, True, lines, answers, "The user had their say.")
    why = f"The trial ended after {counted(answers, 'answer')} from the user, who had more to say."
    return score("trace", USER_HEARD, False, lines, answers, why)


def _reply(replay: Replay) -> Score:
    expect = replay.scenario.expect
    said = [message["text"] for message in replay.transcript["messages"] if message["role"] == AGENT]
    said += filter(None, (turn.event["args"].get("message") for turn in replay.hand_overs))

    def was_said(phrase: str) -> bool:
        return any(has_phrase(text, phrase) for text in said)

    faults = [f"never said {phrase!r}" for phrase in expect.reply_includes if not was_said(phrase)]
    faults += [f"said {phrase!r}, which it must not" for phrase in expect.reply_excludes if was_said(phrase)]
    expected = {"includes": list(expect.reply_includes), "excludes": list(expect.reply_excludes)}
    return score("trace", "reply", not faults, expected, said, f"The agent {listed(faults) or 'said what it should'}.")
