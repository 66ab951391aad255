from django.apps import AppConfig


class GroupsConfig(AppConfig):
    name = "groups"
    verbose_name = "Families and classes"  # The admin has Django's groups too.

    def ready(self) -> None:
        # These import models, which are not there until now.
        from games import events
        from groups.models import Member
        from groups.nights import evenings
        from groups.people import accounts, lifetime
        from groups.standings import results
        from lobby import other_codes, reach
        from lobby.accounts import extensions
        from rooms.people import roster

        events.on_match_end("groups", results.match_ended, only_if=results.is_between_people)
        other_codes.finders.append(lifetime.path_for)
        extensions.registered.append(accounts.EXTENSION)
        reach.Groups.members = Member.objects.current
        roster.has, roster.name_of = evenings.is_for, evenings.name_in
