"""Serves the latest status over HTTP, from threads of its own."""

import ipaddress
import json
import sys
from collections.abc import Callable
from functools import cached_property, lru_cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from threading import Thread
from typing import Any, Self

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from streamf1.live.metrics import exposition
from streamf1.live.status import Status

_TEXT = "text/plain; charset=utf-8"
Answer = tuple[HTTPStatus, str, bytes]


class Server:
    """Serves `/`, `/metrics`, `/health` and `/state.json` while its `with` block lasts.

    It has no authentication. Port 0 takes any free port, which `url` then names.
    """

    def __init__(self, port: int, host: str = "127.0.0.1") -> None:
        self._status: Status | None = None
        self._metrics = lru_cache(1)(exposition)
        self._state = lru_cache(1)(lambda status: json.dumps(status.to_dict()).encode())
        try:
            self._http = _Http((host, port), self._answer)
        except (OSError, OverflowError) as error:
            raise OSError(f"cannot serve on {host}:{port}: {error}") from None
        self.url = f"http://{host}:{self._http.server_port}/"

    def show(self, status: Status) -> None:
        """Serve this status from now on."""
        self._status = status

    def __enter__(self) -> Self:
        Thread(target=self._http.serve_forever, args=[0.1], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._http.shutdown()
        self._http.server_close()

    @cached_property
    def _page(self) -> Any:
        return import_module("streamf1.live.page").LivePage()  # matplotlib is slow to load

    def _answer(self, path: str) -> Answer:
        status = self._status
        if status is None:
            return HTTPStatus.SERVICE_UNAVAILABLE, _TEXT, b"starting\n"
        if path == "/":
            return HTTPStatus.OK, "text/html; charset=utf-8", self._page.render(status).encode()
        if path == "/metrics":
            return HTTPStatus.OK, CONTENT_TYPE_PLAIN_0_0_4, self._metrics(status)
        if path == "/state.json":
            return HTTPStatus.OK, "application/json", self._state(status)
        if path == "/health":
            code = HTTPStatus.SERVICE_UNAVAILABLE if status.problems else HTTPStatus.OK
            return code, _TEXT, "".join(f"{line}\n" for line in status.problems or ["ok"]).encode()
        return HTTPStatus.NOT_FOUND, _TEXT, b"see /, /metrics, /health or /state.json\n"


class _Http(ThreadingHTTPServer):
    def __init__(self, address: tuple[str, int], answer: Callable[[str], Answer]) -> None:
        super().__init__(address, _Handler)
        self.answer = answer
        self.is_local = ipaddress.ip_address(str(self.server_address[0])).is_loopback

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a viewer who left is no error
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: _Http
    timeout = 30

    def do_GET(self) -> None:
        host = self.headers.get("Host", "localhost").split(":")[0].lower()
        # A web site can point its own name at loopback, and so read this through a browser.
        if self.server.is_local and host not in ("localhost", self.server.server_address[0]):
            code, kind, body = HTTPStatus.FORBIDDEN, _TEXT, b"ask for localhost\n"
        else:
            code, kind, body = self.server.answer(self.path.partition("?")[0])
        self.send_response(code)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Scrapes are not news."""
