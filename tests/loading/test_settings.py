"""A deployment's settings file."""

import jsonschema
import pytest
import yaml

from gatekit.loading.settings import load_settings
from gatekit.model.problems import LoadError
from gatekit.report.exports.json_schemas import json_schema
from tests.running import command
from tests.support import shipped

WORKFLOW = shipped("new-connection")
SETTINGS = """\
gatekit: 1
notices:
  smtp:
    host: smtp.example.org
    from: Connections <office@example.org>
    user: gatekit
    password_env: SMTP_PASSWORD
  address_book:
    007: bond@example.org
  destinations:
    crm:
      webhook: https://crm.example.org/hooks
      secret_env: CRM_SECRET
    applicant:
      email_of: case.landowner
  routes:
    - send: [release, halt]
      to: crm
      kinds: install
    - send: referral
      to: applicant
      roles: case_officer
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("SMTP_PASSWORD", "hunter2")
    monkeypatch.setenv("CRM_SECRET", "whsec_" + "QUJD" * 8)

    def loaded(text):
        (tmp_path / "settings.yaml").write_text(text)
        return load_settings(tmp_path / "settings.yaml", WORKFLOW)

    return loaded


def test_secrets_come_from_the_environment(load, tmp_path):
    settings, secrets = load(SETTINGS)
    assert (secrets.smtp_password, secrets.signing_keys) == ("hunter2", {"crm": [b"ABC" * 8]})
    assert "hunter2" not in repr((settings, secrets))
    assert settings.notices.address_book == {"007": "bond@example.org"}
    jsonschema.validate(yaml.safe_load(SETTINGS), json_schema("settings"))
    assert command("validate", tmp_path).out == "Valid: 0 workflows, 0 scenarios and 1 settings file.\n"


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("smtp.example.org", "smtp.example.org:25", 4, "not a host's name"),
        ("Connections <office@example.org>", "a@example.org, b@example.org", 5, "not an email address"),
        ("user: gatekit", "user: gatekit\n    security: none", 7, "unencrypted"),
        ("user: gatekit", "user: gatekit\n    port: 99999", 7, "The most is 65535"),
        ("    user: gatekit\n", "", 3, "go together"),
        ("SMTP_PASSWORD", "hunter2", 7, "not the name of an environment variable"),
        ("SMTP_PASSWORD", "UNSET_PASSWORD", 7, "UNSET_PASSWORD is not set"),
        ("bond@example.org", '"bond@example.org\\nBcc: q@example.org"', 9, "not an email address"),
        ("https://crm", "https://me:hunter2@crm", 12, "cannot hold a user or password"),
        ("https://crm.example.org", "file://hunter2", 12, "not a webhook's URL"),
        ("https://crm.example.org", "https://crm..org", 12, "not a webhook's URL"),
        ("      secret_env: CRM_SECRET\n", "", 11, "needs 'secret_env'"),
        ("CRM_SECRET", "SMTP_PASSWORD", 13, "does not hold a signing secret"),
        ("case.landowner", "case.landlord", 15, "Did you mean 'case.landowner'?"),
        ("      email_of: case.landowner\n", "", 14, "either a webhook or email"),
        ("[release, halt]", "[release, halted]", 17, "Did you mean 'halt'?"),
        ("to: crm", "to: crn", 18, "Did you mean 'crm'?"),
        ("to: crm", "to: applicant", 11, "no route leads to 'crm'"),
        ("kinds: install", "kinds:", 19, "has no value"),
        ("kinds: install", "kinds: instal", 19, "Did you mean 'install'?"),
        ("roles: case_officer", "roles: officer", 22, "unknown role"),
    ],
)
def test_a_fault_is_reported_on_its_line_and_no_secret_is_quoted(load, old, new, line, cause):
    with pytest.raises(LoadError) as raised:
        load(SETTINGS.replace(old, new))
    [problem] = raised.value.problems
    assert (problem.line, cause in str(problem), "hunter2" in str(problem)) == (line, True, False), str(problem)


def test_a_workflow_is_not_taken_for_settings(load):
    with pytest.raises(LoadError, match="not a settings file"):
        load(WORKFLOW.text)
