import os

from django.conf import settings
from django.core.asgi import get_asgi_application

from speedsite.proxies import behind

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "speedsite.settings")
pages = get_asgi_application()

# The consumers import models, so Django must be set up first.
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402

from games.live import closing  # noqa: E402
from games.live.arbiter import arbiter_of  # noqa: E402
from lobby.live import jobs as lobby_jobs  # noqa: E402
from realtime import runtime  # noqa: E402
from speedsite.routing import socket_patterns  # noqa: E402
from stats import jobs as stats_jobs  # noqa: E402

runtime.extensions.extend([arbiter_of, closing.start, lobby_jobs.start, stats_jobs.start])
application = behind(
    settings.SPEED_TRUSTED_PROXIES,
    ProtocolTypeRouter({"http": pages, "websocket": URLRouter(socket_patterns)}),
)
