from django.urls import path

from practice.coaching.views import play_twin

urlpatterns = [
    path("play/twin/", play_twin, name="play_twin"),
]
