from django.apps import AppConfig


class PracticeConfig(AppConfig):
    name = "practice"

    def ready(self) -> None:
        # These import models, which are not there until now.
        from games import events
        from lobby.accounts import extensions
        from practice.coaching import accounts, summaries

        events.on_match_end("coach", summaries.match_ended)
        extensions.registered.append(accounts.EXTENSION)
