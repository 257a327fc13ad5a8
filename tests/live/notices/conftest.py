import ssl

import pytest
import trustme

from gatekit.live.notices import connection
from gatekit.live.notices.ticker import Ticker
from tests.live.notices.receivers import PASSWORD, SECRET, Receiver, write_settings


@pytest.fixture(autouse=True)
def _secrets(monkeypatch):
    monkeypatch.setenv("HOOK_SECRET", SECRET)
    monkeypatch.setenv("SMTP_PASSWORD", PASSWORD)


@pytest.fixture
def sqlite(tmp_path):
    return str(tmp_path / "cases.db")


@pytest.fixture
def receiver(closing):
    return closing(Receiver())


@pytest.fixture
def ticker(tmp_path, clock, closing):
    """Starts one on a database. Its retries go by the test's clock."""

    def start(db, destinations=None, routes=None, *, clock=clock, **more):
        settings = destinations and write_settings(tmp_path / "settings.yaml", destinations, routes, **more)
        return closing(Ticker(db, settings, clock=clock, seconds=lambda: clock().timestamp()))

    return start


@pytest.fixture
def certified(tmp_path, monkeypatch):
    """A server's TLS, for a name, from an authority that the sender trusts or from another."""
    trusted = trustme.CA()
    trusted.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    connection.verifying.cache_clear()

    def context(name="127.0.0.1", *, is_trusted=True):
        made = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        (trusted if is_trusted else trustme.CA()).issue_cert(name).configure_cert(made)
        return made

    yield context
    connection.verifying.cache_clear()
