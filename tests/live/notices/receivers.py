"""A webhook receiver and an SMTP server on loopback, and settings that lead to them."""

import asyncio
import base64
import contextlib
import email
import email.policy
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.smtp import SMTP, AuthResult
from standardwebhooks import Webhook, WebhookVerificationError

SECRET = "whsec_" + base64.b64encode(bytes(range(32))).decode()
PASSWORD = "correct horse"
EVERYTHING = ["referral", "question", "release", "halt", "expiring", "overdue"]


class Receiver(ThreadingHTTPServer):
    """`answer` gives the status for a notice whose signature is good, or None once it has answered by itself."""

    daemon_threads = True

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self.server_port}/hooks?from=gatekit"
        self.secret, self.answer = SECRET, lambda notice, handler: 204
        self.requests, self.taken = [], []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        pass  # The sender was killed, or gave up.

    def told(self):
        return [(each["type"], each["data"]["subject"]["id"]) for each in self.taken]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, server = self.rfile.read(int(self.headers["Content-Length"])), self.server
        try:
            notice = Webhook(server.secret).verify(body, dict(self.headers))
        except WebhookVerificationError:
            status = 401
        else:
            notice |= {"id": self.headers["webhook-id"], "body": body, "path": self.path}
            server.requests.append(notice)
            if (status := server.answer(notice, self)) is None:
                return
            server.taken += [notice] * (status < 300)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


class MailServer:
    """With a `security` other than none, it takes mail only over TLS and after a login."""

    def __init__(self, security="none", tls=None, password=PASSWORD):
        self.envelopes, self.refused, self.security = [], set(), security
        options = {"hostname": "localhost"}
        if security != "none":
            options["authenticator"] = lambda *given: AuthResult(
                success=tuple(given[-1]) == (b"gatekit", password.encode()), handled=False
            )
            options |= {"auth_required": True, "auth_require_tls": security == "starttls"}
            options |= {"tls_context": tls, "require_starttls": True} if security == "starttls" else {}
        self._loop = loop = asyncio.new_event_loop()
        listening = loop.create_server(
            lambda: SMTP(self, loop=loop, **options), "127.0.0.1", 0, ssl=tls if security == "tls" else None
        )
        self._server = loop.run_until_complete(listening)
        self._thread = threading.Thread(target=loop.run_forever, daemon=True)
        self._thread.start()

    def settings(self):
        port = self._server.sockets[0].getsockname()[1]
        smtp = {"host": "127.0.0.1", "port": port, "security": self.security, "from": "Réseau <office@example.org>"}
        return smtp | ({} if self.security == "none" else {"user": "gatekit", "password_env": "SMTP_PASSWORD"})

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope)
        return "250 OK"

    @property
    def messages(self):
        return [email.message_from_bytes(each.content, policy=email.policy.default) for each in self.envelopes]

    def close(self):
        async def finish():
            self._server.close()
            for task in asyncio.all_tasks() - {asyncio.current_task()}:
                task.cancel()
                with contextlib.suppress(asyncio.CancelledError):
                    await task

        asyncio.run_coroutine_threadsafe(finish(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


def hook(receiver, **more):
    return {"webhook": receiver.url, "secret_env": "HOOK_SECRET", **more}


def write_settings(path, destinations, routes=None, **more):
    """By default every kind of notice goes to every destination."""
    routes = routes or [{"send": EVERYTHING, "to": list(destinations)}]
    path.write_text(json.dumps({"gatekit": 1, "notices": {"destinations": destinations, "routes": routes, **more}}))
    return path
