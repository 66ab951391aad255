from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.models import Series
from games.series.opening import open_twin_table
from lobby import tables
from lobby.forms import StartForm
from lobby.refusals import RefusedError
from lobby.views.home import starts_a_game
from practice.coach.report import reflexes
from practice.coaching import summaries


@starts_a_game
def play_twin(request: HttpRequest, form: StartForm) -> Series:
    user_id = request.user.pk
    if user_id is None or (measured := reflexes(summaries.latest_timings(user_id))) is None:
        raise RefusedError(_("Play a few more matches, so that the bot can learn your speed."))
    tables.make_room(user_id)
    return open_twin_table(user_id, measured, form.options)
