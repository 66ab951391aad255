import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "speedsite.settings")
pages = get_asgi_application()

# The consumers import models, so Django must be set up first.
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402

from games.live import runtime  # noqa: E402
from lobby.live import chores  # noqa: E402
from speedsite.routing import socket_patterns  # noqa: E402

runtime.extensions.append(chores.start)
application = ProtocolTypeRouter({"http": pages, "websocket": URLRouter(socket_patterns)})
