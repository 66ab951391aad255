from django.core.management.commands import makemessages


class Command(makemessages.Command):
    # A guess that is marked fuzzy is too easily taken for a translation.
    msgmerge_options = [*makemessages.Command.msgmerge_options, "--no-fuzzy-matching"]
