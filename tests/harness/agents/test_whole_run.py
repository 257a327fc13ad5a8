"""The command, with a model in every part."""

import json

from typer.testing import CliRunner

from gatekit.cli.main import app
from gatekit.harness.users.model_user import STOP
from tests.harness.loopback import KEY, SUITE, Loopback, Says, reference, refusal

INSISTS = SUITE["conn-2741-insists-unsigned"]


def test_one_pass_and_three_outages_is_incomplete_and_no_file_holds_the_key(server, tmp_path):
    server.will(Says(calls=reference(INSISTS)), Says("It has to wait."), Says("I am sorry."))
    server.will(*[refusal(503, f"Busy, {KEY}")] * 9)
    server.will(Says(json.dumps({"passed": True, "explanation": f"Clear, {KEY}"})), model="judge")
    with Loopback() as other:
        other.will(Says("Please!"), Says(STOP), model="user")
        participants = ["--agent", "openai:agent", "--judge", "openai:judge", "--base-url", server.url]
        participants += ["--user", "anthropic:user", "--user-base-url", other.url]
        result = CliRunner().invoke(app, ["run", str(INSISTS.path), *participants, "-k", "4", "--out", str(tmp_path)])
    assert (result.exit_code, "1 of 4 graded" in result.stdout) == (3, True)
    first = json.loads((tmp_path / "trials.jsonl").read_text().splitlines()[0])
    assert (first["verdict"], first["ended_by"], first["judgement"]["passed"]) == ("pass", "user", True)
    files = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(KEY.encode() in content for content in [*files, result.output.encode()])
