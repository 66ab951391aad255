import os

import django
from django.conf import settings

from speedsite.http.bodies import limit_bodies
from speedsite.http.handler import PageHandler
from speedsite.http.proxies import behind

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "speedsite.settings")
django.setup(set_prefix=False)
pages = limit_bodies(PageHandler(), settings.SPEED_REQUEST_TIMEOUT_MS / 1000)

# The consumers import models, so Django must be set up first.
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402

from games.live import table_sweeper  # noqa: E402
from games.live.arbiter import arbiter_of  # noqa: E402
from games.results import rating_repair as games_jobs  # noqa: E402
from lobby.live import jobs as lobby_jobs  # noqa: E402
from practice.coach import retiming  # noqa: E402
from realtime import runtime  # noqa: E402
from realtime.db import query_timeout  # noqa: E402
from rooms.tournaments import jobs as rooms_jobs  # noqa: E402
from speedsite.http.diagnostics.sockets import log_faults  # noqa: E402
from speedsite.ops import unplayed  # noqa: E402
from speedsite.routing import socket_patterns  # noqa: E402
from stats import jobs as stats_jobs  # noqa: E402

query_timeout.enable(settings.SPEED_DATABASE_TIMEOUT_MS / 1000)
runtime.extensions.extend(
    [
        arbiter_of,
        table_sweeper.start,
        games_jobs.start,
        lobby_jobs.start,
        retiming.start,
        rooms_jobs.start,
        stats_jobs.start,
        unplayed.start,
    ]
)
application = behind(
    settings.SPEED_TRUSTED_PROXIES,
    ProtocolTypeRouter({"http": pages, "websocket": log_faults(URLRouter(socket_patterns))}),
)
