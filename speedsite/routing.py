"""The WebSocket routes."""

from typing import Any

from django.urls import path, re_path

from games.live.spectators.consumer import WatchConsumer
from lobby.live.consumers import GuardedTableConsumer, LobbyConsumer
from realtime.consumer import NoSuchSocket
from speedsite.http.diagnostics.sockets import check_socket

socket_patterns: list[Any] = [
    path("ws/t/<uuid:table_id>/", GuardedTableConsumer.as_asgi()),  # type: ignore[arg-type]
    path("ws/t/<uuid:table_id>/watch/", WatchConsumer.as_asgi()),  # type: ignore[arg-type]
    path("ws/lobby/", LobbyConsumer.as_asgi()),  # type: ignore[arg-type]
    path("ws/check/", check_socket),  # type: ignore[arg-type]
    re_path("", NoSuchSocket.as_asgi()),  # type: ignore[arg-type]
]
