from django.apps import AppConfig


class PracticeConfig(AppConfig):
    name = "practice"

    def ready(self) -> None:
        # These import models, which are not there until now.
        from games import events
        from games.series import time_trials
        from lobby.accounts import extensions
        from practice.coach import accounts as coach_accounts
        from practice.coach import round_records
        from practice.daily import accounts as daily_accounts
        from practice.daily import runs

        time_trials.handler = runs.TimeTrialHandler()
        events.on_match_end("coach", round_records.match_ended)
        extensions.registered.extend([daily_accounts.EXTENSION, coach_accounts.EXTENSION])
