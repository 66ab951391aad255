"""The WebSocket routes."""

from typing import Any

from django.urls import path, re_path

from games.live.consumer import TableConsumer
from games.live.sockets import NoSuchSocket

socket_patterns: list[Any] = [
    path("ws/t/<uuid:table_id>/", TableConsumer.as_asgi()),  # type: ignore[arg-type]
    re_path("", NoSuchSocket.as_asgi()),  # type: ignore[arg-type]
]
