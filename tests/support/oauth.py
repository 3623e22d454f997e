"""A token server on loopback. Each of its refresh tokens works once, as with the strictest providers."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from tests.support.mail import HILL

CLIENT = {"client_id": "the-hill", "client_secret": "private-client-secret"}


class TokenServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.grants, self.expires_in = 0, 3600
        self.refresh_token, self.access_tokens = "private-refresh-0", set()
        self.settings = {"oauth_token_url": f"{self.url}/token", "oauth_refresh_token": self.refresh_token}
        self.settings |= {f"oauth_{name}": value for name, value in CLIENT.items()}

    def answer(self, path, form):
        if path == "/introspect":
            return (200, {"email": HILL}) if form["token"] in self.access_tokens else (401, {})
        if form != {"grant_type": "refresh_token", "refresh_token": self.refresh_token, **CLIENT}:
            return 400, {"error": "invalid_grant", "error_description": f"Not valid: {form}"}
        self.grants += 1
        self.refresh_token, access = f"private-refresh-{self.grants}", f"private-access-{self.grants}"
        self.access_tokens.add(access)
        return 200, {
            "access_token": access,
            "refresh_token": self.refresh_token,
            "expires_in": self.expires_in,
        }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        status, answer = self.server.answer(self.path, form)
        body = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def running_token_server():
    with TokenServer() as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.02])
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
