from allauth.account.views import LogoutView, account_inactive
from django.urls import path

from lobby.views import accounts, home, invites

urlpatterns = [
    path("", home.lobby, name="lobby"),
    path("play/bot/", home.play_bot, name="play_bot"),
    path("play/friend/", home.play_friend, name="play_friend"),
    path("i/", invites.find, name="find_invite"),
    path("i/<str:code>/", invites.invite, name="invite"),
    path("i/<str:code>/bot/", invites.seat_bot, name="invite_seat_bot"),
    path("i/<str:code>/status/", invites.status, name="invite_status"),
    path("accounts/signup/", accounts.SignupView.as_view(), name="account_signup"),
    path("accounts/login/", accounts.LoginView.as_view(), name="account_login"),
    path("accounts/logout/", LogoutView.as_view(), name="account_logout"),
    path("accounts/inactive/", account_inactive, name="account_inactive"),
]
