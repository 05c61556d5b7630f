"""A real HTTP server on loopback, whose answers and faults each test sets."""

import hashlib
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class FeedServer(ThreadingHTTPServer):
    """Gives each of `script` once, in order. After that it serves `files`, with ETags."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}  # by path: bytes, or an answer to give every time
        self.script = []
        self.requests = []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.arrived = time.monotonic()
        self.server.requests.append(self)
        script, path = self.server.script, self.path.partition("?")[0]
        found = script.pop(0) if script else self.server.files.get(path, answer(404))
        if isinstance(found, bytes):
            etag = f'"{hashlib.sha256(found).hexdigest()}"'
            is_known = self.headers.get("If-None-Match") == etag
            found = answer(304) if is_known else answer(200, found, {"ETag": etag})
        with suppress(ConnectionError):
            found(self)

    do_POST = do_GET

    def log_message(self, *_):
        pass


def answer(status, body=b"", headers=None):
    def send(request):
        request.status = status
        request.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            if value is not None:
                request.send_header(name, value)
        request.end_headers()
        request.wfile.write(body)

    return send


def dropped(body):
    """The connection closes halfway through."""
    return answer(200, body[: len(body) // 2], {"Content-Length": len(body)})


def endless(status=200, headers=None):
    """One byte at a time, each soon enough to beat a time-out on reads."""

    def send(request):
        answer(status, headers={"Content-Length": None} | (headers or {}))(request)
        while True:
            request.wfile.write(b"x")
            time.sleep(0.02)

    return send
