from datetime import date

from django.urls import path, register_converter

from practice.coach.views import play_twin
from practice.daily import views as daily


class Day:
    regex = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
    to_python = staticmethod(date.fromisoformat)
    to_url = staticmethod(str)


register_converter(Day, "day")

urlpatterns = [
    path("play/daily/", daily.play, name="play_daily"),
    path("play/twin/", play_twin, name="play_twin"),
    path("daily/", daily.page, name="daily"),
    path("daily/result.json", daily.as_json, name="daily_result"),
    path("daily/runs/<int:run_id>/", daily.replay, name="daily_replay"),
    path("daily/<day:day>/", daily.page, name="daily_day"),
    path("daily/<day:day>/par/", daily.par, name="daily_par"),
    path("t/<uuid:table_id>/after-run/", daily.result_extras, name="after_run"),
]
