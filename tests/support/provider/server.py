"""The HTTP side of the fake provider."""

import asyncio
import json
import math
import selectors
import socket
import struct
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from arcade.providers.credentials import make_credentials
from tests.support.provider.script import CANARY_KEY, MODELS, Answer, HttpFault
from tests.support.provider.service import Service, Stream
from tests.support.provider.streams import Mark, encode, http_chunk
from tests.support.provider.transcript import Rejection

POLL_SECONDS = 0.01


class FakeProvider:
    """Serves all three providers on one loopback port. An exception in the script is raised when the block ends.

    `key=None` takes any key. `models` replaces a provider's `FakeModel`s. `lookups` is given the path of each request
    for models, such as `/v1/models`, and may return an `HttpFault` to answer it. `gate` may do so for any request,
    before its key is checked, and is given the method, the whole path and the headers.
    """

    def __init__(self, script=None, *, key=CANARY_KEY, models=None, lookups=None, gate=None, port=0, resumable=False):
        """A `resumable` server takes a history whose first replies have lost their reasoning, as the makers' own do."""
        self.script = script or (lambda _: Answer("Hello."))
        self.key = key
        self.lookups = lookups or (lambda _: None)
        self.gate = gate or (lambda *_: None)
        self.requests = []
        """Each `Request` that reached the script."""
        self.rejections = []
        """Why each of the others was refused."""
        self.abandoned = 0
        """Requests whose client hung up while the answer was held back."""
        self.held = 0
        """How often a stream has reached a `Hold`."""
        self._services = {name: Service(name, listed, resumable) for name, listed in (MODELS | (models or {})).items()}
        self._port = port
        self._crashes = []
        self._connections = set()
        self._closing = threading.Event()
        self._lock = threading.Lock()

    def __enter__(self):
        self._http = _Listener(("127.0.0.1", self._port), _Handler)
        self._http.fake = self
        threading.Thread(target=self._http.serve_forever, args=(POLL_SECONDS,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()
        for connection in list(self._connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        if self._crashes:
            raise self._crashes[0]

    def empty_caches(self):
        for service in self._services.values():
            service.cached.clear()

    def base_url(self, provider):
        root = f"http://127.0.0.1:{self._http.server_port}/{provider}"
        return root if provider == "anthropic" else f"{root}/v1"

    def credentials(self, provider):
        return make_credentials(provider, self.key or CANARY_KEY, self.base_url(provider))

    async def wait_for(self, *, requests=0, abandoned=0, held=0, seconds=30):
        """Return once the script has seen this many requests, clients have hung up on this many, and so on."""
        deadline = time.monotonic() + seconds
        while len(self.requests) < requests or self.abandoned < abandoned or self.held < held:
            assert time.monotonic() < deadline, (len(self.requests), self.abandoned, self.held, self.rejections)
            await asyncio.sleep(POLL_SECONDS)

    def _respond(self, method, path, headers, content):
        """The answer, as a `Stream` or an `HttpFault` of any status, and the dialect that words its errors."""
        _, provider, *rest = urlsplit(path).path.split("/", 2)
        service = self._services.get(provider, self._services["compatible"])
        route = f"/{''.join(rest)}" if provider in self._services else path
        try:
            answer = self.gate(method, path, headers) or self._route(service, method, route, headers, content)
            return answer, service.dialect
        except Rejection as rejection:
            self.rejections.append(f"{provider}: {rejection}")
            return HttpFault(rejection.status, message=str(rejection), code=rejection.code), service.dialect
        except Exception as crash:
            self._crashes.append(crash)
            return HttpFault(400, message="The test's script failed."), service.dialect

    def _route(self, service, method, route, headers, content):
        given = headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer ")
        if self.key is not None and not given and method == "GET":  # A client may ask whether the list is public.
            return HttpFault(401, message="An API key is required.")
        if self.key is not None and given != self.key:
            raise Rejection(f"Incorrect API key provided: {given}", 401, "invalid_api_key")
        if method == "GET" and route == "/v1/models":
            return self.lookups(route) or HttpFault(200, service.listing())
        if method == "GET" and route.startswith("/v1/models/"):
            return self.lookups(route) or service.retrieve(unquote(route.removeprefix("/v1/models/")))
        if method != "POST" or route != service.dialect.route:
            raise Rejection(f"Not found: {method} {route}", 404)
        if headers.get("content-type") != "application/json":
            raise Rejection("The content type must be application/json", 415)
        try:
            body = json.loads(content)
        except ValueError:
            raise Rejection("The request body is not valid JSON") from None
        return service.exchange(body, headers, self._play)

    def _play(self, request):
        self.requests.append(request)
        return self.script(request)


class _Listener(ThreadingHTTPServer):
    request_queue_size = 1024


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.fake._connections.add(self.connection)
        with suppress(ConnectionError):
            super().handle()
        self.server.fake._connections.discard(self.connection)

    def do_POST(self):
        fake = self.server.fake
        length = int(self.headers.get("content-length", 0))
        content = self.rfile.read(length)
        if len(content) < length:
            self.close_connection = True
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        answer, dialect = fake._respond(self.command, self.path, headers, content)
        try:
            if isinstance(answer, Stream):
                self._stream(answer.steps, answer.answer, dialect)
            else:
                self._answer(answer, dialect)
        except ConnectionError:
            self.close_connection = True
            if not fake._closing.is_set():
                with fake._lock:
                    fake.abandoned += 1

    do_GET = do_POST

    def _answer(self, answer, dialect):
        body = dialect.error(answer.status, answer.message, answer.code) if answer.body is None else answer.body
        if answer.midway:
            self._send(answer.status, answer.headers, body, share=0.5)
        self._delay(answer)
        if answer.reset:
            self._reset()
        elif answer.midway:
            self.close_connection = True
        else:
            self._send(answer.status, answer.headers, body)

    def _stream(self, steps, answer, dialect):
        self._delay(answer)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream; charset=utf-8")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        holds = {hold.at: hold for hold in answer.holds}
        thinking_pause = answer.thinking_seconds / max(1, steps.count(Mark()))
        due = bytearray()  # What no wait divides goes out in one write, which keeps tests quick.

        def flush():
            self.wfile.write(due)
            due.clear()

        for step in steps:
            point = step.point if isinstance(step, Mark) else None
            if point is None and (pause := thinking_pause if isinstance(step, Mark) else answer.pause):
                flush()
                self._wait(pause)
            if not isinstance(step, Mark):
                due += http_chunk(encode(step))
            if hold := holds.pop(point, None):
                flush()
                self._hold(hold, dialect)
            if answer.breaks and answer.breaks.at == point:
                flush()
                self._break(answer.breaks, dialect)
                return
        self.wfile.write(due + http_chunk(b""))

    def _hold(self, hold, dialect):
        with self.server.fake._lock:
            self.server.fake.held += 1
        due = time.monotonic() + (math.inf if hold.seconds is None else hold.seconds)
        while (left := due - time.monotonic()) > 0 and not (hold.until and hold.until.is_set()):
            self._wait(min(left, hold.pings or math.inf), hold.until)
            if hold.pings:
                self.wfile.write(http_chunk(encode(dialect.ping)))

    def _break(self, fault, dialect):
        match fault.how:
            case "reset":
                self._wait(5 * POLL_SECONDS)  # A reset can overtake what the client has not read yet.
                self._reset()
            case "hang_up":
                self.close_connection = True
            case "end":
                self.wfile.write(http_chunk(b""))
            case "error":
                event = fault.event or dialect.error_event(fault.status, fault.message, fault.code)
                self.wfile.write(http_chunk(encode(event)) + http_chunk(b""))

    def _delay(self, answer):
        if answer.delay:
            self._wait(answer.delay)
        if answer.until:
            self._wait(math.inf, answer.until)

    def _wait(self, seconds, until=None):
        """Wait this long, or until the event is set. Raises `ConnectionError` when nobody is left to answer."""
        due = time.monotonic() + seconds
        with selectors.DefaultSelector() as selector:
            selector.register(self.connection, selectors.EVENT_READ)
            while (left := due - time.monotonic()) > 0 and not (until and until.is_set()):
                if selector.select(min(left, POLL_SECONDS)) or self.server.fake._closing.is_set():
                    raise ConnectionAbortedError

    def log_message(self, *_):
        """Keep the tests' output clean."""

    def _reset(self):
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close_connection = True
        self.rfile.close()
        self.connection.close()

    def _send(self, status, headers, body, share=1):
        content = body if isinstance(body, str | bytes) else json.dumps(body)
        content = content.encode() if isinstance(content, str) else content
        usual = {"content-type": "text/html" if content[:1] == b"<" else "application/json"}
        self.send_response(status)
        for name, value in (usual | {name.lower(): value for name, value in headers.items()}).items():
            self.send_header(name, value)
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: int(len(content) * share)])
