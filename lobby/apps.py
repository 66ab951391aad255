from django.apps import AppConfig


class LobbyConfig(AppConfig):
    name = "lobby"

    def ready(self) -> None:
        # These import models, which are not there until now.
        from games import events
        from lobby import notifications

        events.on_match_end("lobby", notifications.tell_players)
