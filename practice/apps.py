from django.apps import AppConfig


class PracticeConfig(AppConfig):
    name = "practice"

    def ready(self) -> None:
        # These import models, which are not there until now.
        from games import time_trials
        from lobby.accounts import extensions
        from practice.daily import accounts, runs

        time_trials.keeper = runs.Keeper()
        extensions.registered.append(accounts.EXTENSION)
