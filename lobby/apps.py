from django.apps import AppConfig


class LobbyConfig(AppConfig):
    name = "lobby"

    def ready(self) -> None:
        # These import models, which are not there until now.
        from games import events
        from lobby import notifications
        from lobby.accounts.devices import rows
        from realtime.access import session_store

        session_store.finders.append(rows.find_session)
        events.on_match_end("lobby", notifications.tell_players)
