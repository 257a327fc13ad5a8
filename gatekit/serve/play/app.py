"""The web application of `gatekit play --web`."""

from fastapi import APIRouter, FastAPI, Request, Response

from gatekit.harness.runs.sequence import TrialSequence
from gatekit.serve.board.forms import session_routes
from gatekit.serve.board.rendering import refusal_page, refusal_values
from gatekit.serve.demo.sign_in import link_routes
from gatekit.serve.http.app import guarded_app, record_requests
from gatekit.serve.http.replies import NOTHING_HERE, Refusal
from gatekit.serve.http.service import Service
from gatekit.serve.play.forms import form_routes
from gatekit.serve.play.pages import page_routes
from gatekit.serve.play.player import NoTrial, Player


def play_app(service: Service, sequence: TrialSequence) -> FastAPI:
    """The service only says who may come in. It has no cases, and none of its routes to them is here."""
    player, elsewhere = Player(sequence), APIRouter()

    @elsewhere.get("/{path:path}")
    def nothing() -> Response:
        raise Refusal(404, NOTHING_HERE)

    def refused(request: Request, refusal: Exception) -> Response:
        assert isinstance(refusal, Refusal)
        if not hasattr(request.state, "visitor"):
            return refusal_page(request, service.workflow, refusal)
        return player.page(request, "refusal.html", refusal_values(refusal), refusal.status)

    signing_in = link_routes(service, "gatekit play --web"), session_routes(service)
    app = guarded_app(service, *signing_in, page_routes(player), form_routes(player), elsewhere)
    app.add_exception_handler(Refusal, refused)
    app.add_exception_handler(NoTrial, lambda *_: player.to_scores())
    record_requests(app, service)
    return app
