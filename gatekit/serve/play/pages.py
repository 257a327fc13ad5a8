"""The pages of a trial. Opening a case, a document or a page of guidance is a call, the first time."""

from collections.abc import Callable, Container
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.responses import RedirectResponse

from gatekit.core.events import TIMEOUT
from gatekit.harness.brief_scenario import duties
from gatekit.harness.runs.open_trial import OpenTrial
from gatekit.harness.runs.sequence import playing_order
from gatekit.live.standing import Json
from gatekit.model.problems import counted
from gatekit.model.scenario import twin_pairs
from gatekit.serve.http.replies import Refusal, faults_as
from gatekit.serve.play.board_pages import case_values, document_values, names_in
from gatekit.serve.play.forms import notice_of, to_try_again
from gatekit.serve.play.plain import in_plain_words, policy_sections
from gatekit.serve.play.player import Player
from gatekit.serve.play.scores import score_values
from gatekit.serve.play.seen import Seen


def page_routes(player: Player) -> APIRouter:
    router = APIRouter()

    def show(request: Request, template: str, values: Callable[[OpenTrial], Json] = lambda _: {}) -> Response:
        with player.playing() as playing:
            return player.page(request, template, values(playing))

    def opening(
        request: Request, playing: OpenTrial, tool: str, row_id: str, opened: Container[str], named: Container[str]
    ) -> Response | None:
        """Makes the call that a page rests on. Gives another page if that is refused, or must be asked for."""
        trial, headers = playing.trial, request.headers
        if row_id in opened:
            return None
        if (offered := Seen(playing).tools.get(tool)) is None:
            raise Refusal(404, f"This scenario does not let you open that: it has no tool {tool}.")
        args = {next(iter(offered.params)): row_id}
        # Neither another site, nor a browser that looks ahead, nor a link of an earlier trial may spend a step.
        is_meant = headers.get("sec-fetch-site", "same-origin") == "same-origin" and "sec-purpose" not in headers
        is_meant = is_meant and "again" not in request.query_params
        if not (is_meant and row_id in named and trial.steps < trial.scenario.max_steps):
            name = names_in(Seen(playing), "").titles.get(row_id, row_id)
            return player.page(request, "play_open.html", {"tool": tool, "args": args, "name": name})
        reply = playing.call(tool, args)
        if "user" in reply or not reply["ok"]:
            request.state.visitor.session.notice = notice_of(Seen(playing), "", tool, args, reply)
        if reply["ok"]:
            return None
        return RedirectResponse(to_try_again(tool, args) if reply["error"] == TIMEOUT else "/cases", 303)

    @router.get("/")
    def the_request(request: Request) -> Response:
        return show(request, "play_request.html", lambda playing: {"duties": _duties(playing)})

    @router.get("/inbox")
    @router.get("/cases")
    def cases(request: Request) -> Response:
        return show(request, "play_cases.html")

    @router.get("/tools")
    def tools(request: Request) -> Response:
        return show(request, "play_tools.html")

    @router.get("/policy")
    def policy(request: Request) -> Response:
        return show(request, "play_policy.html", lambda playing: {"brief": _policy(playing)})

    @router.get("/finish")
    def finish(request: Request) -> Response:
        return show(request, "play_finish.html")

    @router.get("/case")
    def case(
        request: Request, id: str = "", per: str = "", unit: str = "", kind: str = "", status: str = ""
    ) -> Response:
        with player.playing() as playing:
            seen, trial = Seen(playing), playing.trial
            if instead := opening(request, playing, "get_case", id, seen.cases, seen.case_ids):
                return instead
            today = seen.workflow.calendar.day_of(trial.started)
            with faults_as(404):
                values = case_values(Seen(playing), id, trial.scenario.role, today, (per, unit.strip()), (kind, status))
            return player.page(request, "case.html", values)

    @router.get("/document")
    def document(request: Request, id: str = "", case: str = "") -> Response:
        with player.playing() as playing:
            seen, role = Seen(playing), playing.trial.scenario.role
            instead = opening(request, playing, "read_document", id, seen.documents, seen.rows["documents"])
            return instead or player.page(request, "document.html", document_values(Seen(playing), id, case, role))

    @router.get("/guidance")
    def guidance(request: Request, id: str = "") -> Response:
        with player.playing() as playing:
            seen = Seen(playing)
            instead = opening(request, playing, "read_knowledge", id, seen.pages, seen.found_pages)
            return instead or player.page(request, "play_guidance.html", {"guidance": Seen(playing).pages[id]})

    @router.get("/scores")
    def scores(request: Request, id: str = "") -> Response:
        with player.lock:
            sequence, results = player.sequence, player.sequence.results
            order = playing_order(results.scenarios, results.settings.started_at)
            played = [(each, trial) for each in order for trial in results.trials_of(each)]
            if not played:
                return RedirectResponse("/", 303)
            scenario, trial = next((each for each in played if each[0].id == id), played[-1])
            unplayed = {each.id for each, _ in results.unplayed()}
            twins = {each for pair in twin_pairs(results.scenarios) if scenario.id in pair for each in pair}
            values: dict[str, Any] = {
                # A description often says how the twin differs.
                "may_describe": not twins & unplayed,
                "scenario": scenario,
                "played": played,
                "left": results.planned - sequence.played,
                "pairs_line": "" if sequence.upcoming else _pairs_line(results.tally.summary()["pairs"]),
            }
            return player.page(request, "play_scores.html", values | score_values(scenario, trial))

    return router


def _duties(playing: OpenTrial) -> list[str]:
    scenario = playing.trial.scenario
    return [in_plain_words(scenario.workflow, each.removeprefix("- ")) for each in duties(scenario)]


def _policy(playing: OpenTrial) -> list[tuple[str, str]]:
    return policy_sections(playing.trial.scenario.workflow, playing.trial.brief)


def _pairs_line(pairs: Json) -> str:
    passed = f"You got both right for {pairs['passed']:,} of {counted(pairs['of'], 'request')}"
    return f"{passed} that came in two versions." if pairs["of"] else ""
