"""A web site on loopback, which notes every request that it gets."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Reply(NamedTuple):
    body: str = ""
    status: int = 200
    headers: tuple[tuple[str, str], ...] = (("Content-Type", "text/html; charset=utf-8"),)


class Site:
    """`pages` maps a path to its HTML or a `Reply`. `requests` has each one's method, path and body."""

    def __init__(self):
        self.pages, self.requests = {}, []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                if self.path != "/favicon.ico":
                    site.requests.append(f"{self.command} {self.path} {sent}".strip())
                page = site.pages.get(self.path.partition("?")[0], Reply("Not found", 404))
                reply = Reply(f"<!doctype html>{page}") if isinstance(page, str) else page
                self.send_response(reply.status)
                for header in (*reply.headers, ("Cache-Control", "no-cache")):
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(reply.body.encode())

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
