from django.urls import include, path

from lobby.views import home, invites

urlpatterns = [
    path("", home.lobby, name="lobby"),
    path("play/bot/", home.play_bot, name="play_bot"),
    path("play/friend/", home.play_friend, name="play_friend"),
    path("i/", invites.find, name="find_invite"),
    path("i/<str:code>/", invites.invite, name="invite"),
    path("i/<str:code>/bot/", invites.seat_bot, name="invite_seat_bot"),
    path("i/<str:code>/status/", invites.status, name="invite_status"),
    path("accounts/", include("lobby.accounts.urls")),
]
