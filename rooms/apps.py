from django.apps import AppConfig


class RoomsConfig(AppConfig):
    name = "rooms"

    def ready(self) -> None:
        # These import models, which are not there until now.
        from games import events, watching
        from lobby import other_codes
        from lobby.accounts import extensions
        from rooms.people import access, accounts
        from rooms.tournaments import director

        events.on_match_end("rooms", director.match_ended, only_if=director.needs_scoring)
        watching.allow(access.may_watch)
        other_codes.finders.append(access.path_for)
        extensions.registered.append(accounts.EXTENSION)
