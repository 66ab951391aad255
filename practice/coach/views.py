from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.models import Series
from games.series.opening import open_twin_table
from lobby.errors import RefusedError
from lobby.invites import tables
from lobby.invites.forms import StartForm
from lobby.views.starting import starts_a_game
from practice.coach import round_records
from practice.coach.report import reflexes


@starts_a_game
def play_twin(request: HttpRequest, form: StartForm) -> Series:
    user_id = request.user.pk
    if user_id is None or (measured := reflexes(round_records.latest_timings(user_id))) is None:
        raise RefusedError(_("Play a few more matches, so that the bot can learn your speed."))
    tables.free_a_slot(user_id)
    return open_twin_table(user_id, measured, form.options)
