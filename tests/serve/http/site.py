"""A server over the new-connection workflow, to call in this process or on a loopback port."""

import contextlib
import html
import re
import threading

from starlette.testclient import TestClient

from gatekit.serve.http.app import make_app, make_server
from gatekit.serve.http.service import Service
from gatekit.serve.listening import listen
from tests.live.office import WORKFLOW, Office
from tests.support import Clock

ODD_IDS = ["PA/2018/852", "Plot  7 east", "a?b=c&d", "x#1", "50%2F+", "../../up", "é/../<b>'\""]
ROLES = {"dana": "planning_officer", "sam": "case_officer"}


class Site:
    def __init__(self, db, workflow=WORKFLOW, rate=100_000, roles=ROLES, **options):
        self.db, self.clock = db, Clock()
        self.service = Service(
            workflow, db, rate=rate, clock=self.clock, timer=lambda: self.clock().timestamp(), **options
        )
        self.app = make_app(self.service)
        self.office = Office(self.service.engine)
        self.tokens = {actor: self.service.tokens.add(actor, role) for actor, role in roles.items()}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.service.__exit__()

    def secret(self, actor):
        return self.tokens[actor][1]

    def revoke(self, actor):
        self.service.tokens.revoke(self.tokens[actor][0].id)

    def events(self):
        return self.service.engine.journal()

    def client(self, actor=None, **options):
        headers = {"Authorization": f"Bearer {self.secret(actor)}"} if actor else {}
        return TestClient(self.app, headers=headers, follow_redirects=False, **options)

    def signed_in(self, actor):
        client = self.client()
        assert client.post("/sign-in", data={"token": self.secret(actor)}).status_code == 303
        return client

    def listening(self, *proxies):
        return listening(self.app, *proxies)


@contextlib.contextmanager
def listening(app, *proxies):
    server = make_server(app, list(proxies))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


def call(client, tool, key=None, **args):
    return client.post(f"/api/v1/tools/{tool}", json=args, headers={"Idempotency-Key": key} if key else {})


def marks(client, path="/new"):
    """What a page puts in each of its forms."""
    page = client.get(path).text
    return {name: re.search(f'name="{name}" value="([^"]+)"', page)[1] for name in ("csrf", "nonce")}


def submit(client, tool, case="CONN-1", **args):
    """The words of the page that a form leads to."""
    data = marks(client) | {"tool": tool, "case": case} | {f"arg.{name}": value for name, value in args.items()}
    return words(client.post("/act", data=data, follow_redirects=True))


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text.partition("</style>")[2])).split())
