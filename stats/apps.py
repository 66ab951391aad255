from django.apps import AppConfig


class StatsConfig(AppConfig):
    name = "stats"

    def ready(self) -> None:
        # These import models, which are not there until now.
        from lobby.accounts import extensions
        from stats.health import checks  # noqa: F401
        from stats.summaries import players

        extensions.registered.append(players.EXTENSION)
