"""What a new password must be."""

from django.contrib.auth import password_validation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext


class LongEnough(password_validation.MinimumLengthValidator):
    def get_error_message(self) -> str:
        return ngettext(
            "That password is too short. Use %(count)s or more letters or numbers.",
            "That password is too short. Use %(count)s or more letters or numbers.",
            self.min_length,
        ) % {"count": self.min_length}


class HardToGuess(password_validation.CommonPasswordValidator):
    def get_error_message(self) -> str:
        return _("That password is too easy to guess. Try three silly words in a row.")
