"""A push service on loopback, which decrypts what it gets as RFC 8291 has a browser do."""

import json
import secrets
import threading
from base64 import urlsafe_b64decode, urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


def _text(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def _bytes(text):
    return urlsafe_b64decode(text + "==")


def _point(data):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), data)


class Subscription:
    def __init__(self, service, site_key):
        self.site_key, self.key = site_key, ec.generate_private_key(ec.SECP256R1())
        self.auth, self.path = secrets.token_bytes(16), f"/send/{secrets.token_urlsafe()}"
        self.public = self.key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.fields = {
            "endpoint": service.url + self.path,
            "p256dh": _text(self.public),
            "auth": _text(self.auth),
        }
        self.status = 201
        self.received = []

    def receive(self, headers, body):
        salt, sender, sealed = body[:16], body[21:86], body[86:]
        shared = self.key.exchange(ec.ECDH(), _point(sender))
        secret = HKDF(SHA256(), 32, self.auth, b"WebPush: info\0" + self.public + sender).derive(
            shared
        )
        key, nonce = (
            HKDF(SHA256(), length, salt, b"Content-Encoding: " + name + b"\0").derive(secret)
            for name, length in ((b"aes128gcm", 16), (b"nonce", 12))
        )
        message = json.loads(AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0")[:-1])
        claims = self._claims(headers["Authorization"])
        self.received.append(message | claims | {"ttl": int(headers["TTL"])})

    def _claims(self, authorization):
        """Raises unless they are signed with the key that was subscribed with."""
        signed, _, signature = authorization.removeprefix("vapid t=").split(",")[0].rpartition(".")
        halves = (int.from_bytes(half) for half in (_bytes(signature)[:32], _bytes(signature)[32:]))
        _point(_bytes(self.site_key)).verify(
            utils.encode_dss_signature(*halves), signed.encode(), ec.ECDSA(SHA256())
        )
        return json.loads(_bytes(signed.split(".")[1]))


class PushService:
    """It answers only while `answering` is set."""

    def __init__(self):
        self.subscriptions, self.answering = {}, threading.Event()
        self.answering.set()
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                subscription = service.subscriptions[self.path]
                subscription.receive(
                    self.headers, self.rfile.read(int(self.headers["Content-Length"]))
                )
                service.answering.wait(60)
                self.send_response(subscription.status)
                self.send_header("Location", self.path)
                self.send_header("Content-Length", "0")
                self.end_headers()

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def subscribe(self, site_key):
        subscription = Subscription(self, site_key)
        self.subscriptions[subscription.path] = subscription
        return subscription

    def close(self):
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()
