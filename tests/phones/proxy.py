"""The HTTP proxy between a browser and the site. It connects to nothing else.

It gives the site a name that is not a secure context, lets pages be shown in a frame, and adds
the tests' scripts to each. It also notes failed requests, which WebKit's drivers do not report.

It can also stand for a home network: see `Proxy.network`. Pages from there fill the window.
"""

import contextlib
import http.client
import mimetypes
import select
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from tests.phones.phone import JS, PROBE, bundle

HOST = "cards.test"
ORIGIN = f"http://{HOST}"
OWN_PATH = "/test-frame/"
_SCRIPTS = (bundle("errors.js") + PROBE + bundle("script.js")).encode()
# With no frame around the page, its errors are sent here to outlast it.
_UNFRAMED = f"""phone.frame = {{contentWindow: window}};
    phone.errors.push = error => navigator.sendBeacon("{OWN_PATH}error", error);"""
_UNFRAMED_SCRIPTS = (bundle("frame.js") + _UNFRAMED + bundle("errors.js") + PROBE).encode()
_NEW_HEAD = f'<head><script src="{OWN_PATH}all.js" charset="utf-8"></script>'.encode()
_DROPPED_HEADERS = {"connection", "content-length", "transfer-encoding", "x-frame-options"}
REFUSES, HANGS = "refuses", "hangs"


class Proxy(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, site_port, language=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.site_port = site_port
        self.language = language
        self.failures = []
        self.network = {}
        """For each pretend "host:port", the loopback port that answers, or REFUSES or HANGS."""
        self.without_sockets = set()
        self.stalled_paths = set()
        """Only half of these answers ever comes."""
        self.requests = []
        """The method and URL of each request to `network`."""
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(ConnectionError):  # A browser drops requests as it leaves a page.
            super().handle()

    def log_message(self, *args):
        pass

    def do_CONNECT(self):
        """A WebSocket."""
        host = self.path.removesuffix(":80")
        port = self._port_of(host)
        if not isinstance(port, int) or host in self.server.without_sockets:
            return self._reply(403)
        self.send_response(200)
        self.end_headers()
        return self._tunnel(port, b"")

    def do_GET(self):
        url = urlsplit(self.path)
        path = url._replace(scheme="", netloc="").geturl()
        host = self.headers["Host"]
        port = self._port_of(host)
        if host in self.server.network:
            self.server.requests.append((self.command, f"http://{host}{path}"))
        if port is None:  # The browser's own calls home.
            self._reply(403)
        elif port == HANGS:
            self.close_connection = True
            self.rfile.read()  # Until the browser gives up.
        elif port == REFUSES or ("Upgrade" in self.headers and host in self.server.without_sockets):
            self.close_connection = True
        elif "Upgrade" in self.headers:  # WebKit asks for a WebSocket without CONNECT.
            headers = "".join(f"{name}: {value}\r\n" for name, value in self.headers.items())
            self._tunnel(port, f"GET {path} HTTP/1.1\r\n{headers}\r\n".encode("latin-1"))
        elif path == f"{OWN_PATH}error":
            self.server.failures.append(self._body().decode())
            self._reply(200)
        elif path.startswith(OWN_PATH):
            file = JS / Path(url.path).name
            headers = {
                "Content-Type": mimetypes.guess_type(file)[0],
                "Cache-Control": "max-age=900",
            }
            scripts = _SCRIPTS if host == HOST else _UNFRAMED_SCRIPTS
            body = scripts if file.name == "all.js" else file.read_bytes()
            self._reply(200, headers.items(), body)
        else:
            self._forward(port, path)

    def do_POST(self):
        self.do_GET()

    def _port_of(self, host):
        return self.server.site_port if host == HOST else self.server.network.get(host)

    def _body(self):
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def _forward(self, port, path):
        sent = self._body()
        del self.headers["Accept-Encoding"]
        if self.server.language:
            del self.headers["Accept-Language"]
            self.headers["Accept-Language"] = self.server.language
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        with contextlib.closing(connection):
            connection.request(self.command, path, sent or None, dict(self.headers))
            response = connection.getresponse()
            body = response.read()
        if response.status >= 400:
            self.server.failures.append(f"{response.status} from {path}")
        if response.headers.get_content_type() == "text/html":
            body = body.replace(b"<head>", _NEW_HEAD, 1)
        headers = [
            (name, value.replace("frame-ancestors 'none'", "frame-ancestors 'self'"))
            for name, value in response.getheaders()
            if name.lower() not in _DROPPED_HEADERS
        ]
        self._reply(response.status, headers, body)

    def _reply(self, status, headers=(), body=b""):
        self.send_response_only(status)
        for name, value in [*headers, ("Content-Length", len(body))]:
            self.send_header(name, value)
        self.end_headers()
        is_stalled = urlsplit(self.path).path in self.server.stalled_paths
        self.wfile.write(body[: len(body) // 2] if is_stalled else body)

    def _tunnel(self, port, opening):
        self.close_connection = True
        with socket.create_connection(("127.0.0.1", port)) as site:
            site.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            site.sendall(opening)
            other_end = {site: self.connection, self.connection: site}
            while True:
                for end in select.select(list(other_end), [], [])[0]:
                    if not (data := end.recv(65536)):
                        return
                    other_end[end].sendall(data)
