import os

from django.conf import settings
from django.core.asgi import get_asgi_application

from speedsite.proxies import behind

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "speedsite.settings")
pages = get_asgi_application()

# The consumers import models, so Django must be set up first.
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402

from games.live import runtime  # noqa: E402
from lobby.live import chores  # noqa: E402
from speedsite.routing import socket_patterns  # noqa: E402
from stats import chores as stats_chores  # noqa: E402

runtime.extensions.extend([chores.start, stats_chores.start])
application = behind(
    settings.SPEED_TRUSTED_PROXIES,
    ProtocolTypeRouter({"http": pages, "websocket": URLRouter(socket_patterns)}),
)
