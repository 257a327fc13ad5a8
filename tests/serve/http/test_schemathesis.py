"""Requests made from the OpenAPI document, valid and not, get no 5xx and only the answers that it describes."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from gatekit.live.verify import verify
from tests.live.office import WORKFLOW, ok
from tests.postgres import postgres, postgres_url  # noqa: F401
from tests.serve.http.site import Site

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
# Random ids name nothing, so some requests are given these, to reach the gate.
REAL = {
    "case_id": "CONN-1",
    "id": "CONN-1",
    "condition_id": "CONN-1:easement",
    "action_id": "CONN-1:install",
    "document_id": "documents-1",
    "booking_id": "crew_bookings-1",
}


def explore(site, examples):
    ok(site.office.ready().book())
    described = site.client("dana").get("/openapi.json").json()
    assert {f"/api/v1/tools/{name}" for name in WORKFLOW.tools} < set(described["paths"])
    schema = schemathesis.openapi.from_dict(described)
    schema.validate()
    statuses, headers = set(), {"Authorization": f"Bearer {site.secret('dana')}"}
    with site.listening() as url:
        for operation in (each.ok() for each in schema.get_all_operations()):
            takes_input = operation.body or operation.query
            modes = list(schemathesis.GenerationMode) if takes_input else [schemathesis.GenerationMode.POSITIVE]

            @settings(max_examples=examples, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
            @given(st.one_of(*map(operation.as_strategy, modes)), st.booleans())
            def send(case, real):
                for part in (case.body, case.query):
                    if real and isinstance(part, dict):
                        part |= {name: value for name, value in REAL.items() if name in part}
                statuses.add(case.call_and_validate(base_url=url, headers=headers, checks=CHECKS).status_code)

            send()
    assert {200, 400, 404} <= statuses
    assert verify(site.db, None)["ok"]


def test_no_request_gets_a_5xx(site):
    explore(site, 3)


@pytest.mark.soak
def test_no_request_of_many_gets_a_5xx_on_postgres(postgres_url):  # noqa: F811
    with Site(postgres_url) as site:
        explore(site, 40)
