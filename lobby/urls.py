from django.urls import include, path, register_converter
from django.urls.converters import PathConverter

from lobby.views import (
    friend_links,
    friends,
    home,
    home_screen,
    invites,
    players,
    profile,
    push,
    starting,
    tables,
)


class Anything(PathConverter):
    regex = r"[\s\S]+"  # Line breaks too.


register_converter(Anything, "anything")

urlpatterns = [
    path("", home.lobby, name="lobby"),
    path("play/bot/", starting.play_bot, name="play_bot"),
    path("play/friend/", starting.play_friend, name="play_friend"),
    path("play/anyone/", starting.play_anyone, name="play_anyone"),
    path("play/challenge/<int:user_id>/", starting.challenge, name="challenge"),
    path("play/again/<uuid:table_id>/", starting.play_again, name="play_again"),
    path("alerts/", home.alerts, name="alerts"),
    path("t/<uuid:table_id>/notices/", home.notices, name="notices"),
    path("t/<uuid:table_id>/after/", tables.result_extras, name="after_match"),
    path("t/<uuid:table_id>/whereabouts/", tables.whereabouts, name="whereabouts"),
    path("i/", invites.find, name="find_invite"),
    path("i/<str:code>/", invites.invite, name="invite"),
    path("i/<str:code>/bot/", invites.seat_bot, name="invite_seat_bot"),
    path("i/<str:code>/even/", invites.even_up, name="invite_even_up"),
    path("i/<str:code>/cancel/", invites.cancel, name="invite_cancel"),
    path("i/<str:code>/back/", starting.challenge_back, name="challenge_back"),
    path("i/<anything:rest>", invites.find, name="untidy_invite"),
    path("I/<anything:rest>", invites.find, name="untidy_invite"),
    path("profile/", profile.page, name="profile"),
    path("friends/", friends.page, name="friends"),
    path("friends/link/", friend_links.make, name="new_friend_link"),
    path("friends/link/withdraw/", friend_links.withdraw_all, name="withdraw_friend_links"),
    path("f/<str:code>/", friend_links.page, name="friend_link"),
    path("f/<str:code>/withdraw/", friend_links.withdraw, name="withdraw_friend_link"),
    path("f/<anything:code>", friend_links.page, name="untidy_friend_link"),
    path("F/<anything:code>", friend_links.page, name="untidy_friend_link"),
    path("friends/request/", friends.by_name, {"action": "request"}, name="friend_request"),
    path("friends/block/", friends.by_name, {"action": "block"}, name="friend_block"),
    path("friends/report/", friends.by_name, {"action": "report"}, name="friend_report"),
    path("friends/who-can-ask/", friends.who_can_ask, name="who_can_ask"),
    path("friends/<int:user_id>/remove/", friends.remove, name="friend_remove"),
    path("friends/<int:user_id>/<str:action>/", friends.answer, name="friend_answer"),
    path("t/<uuid:table_id>/befriend/", friends.ask_opponent, name="befriend_opponent"),
    path("players/", players.listing, name="players"),
    path("players/<str:token>/", players.page, name="player"),
    path("players/<str:token>/<str:action>/", players.act, name="player_action"),
    path("push/", push.subscribe, name="push"),
    path("push/off/", push.unsubscribe, name="push_off"),
    path("home-screen/", home_screen.how_to_add, name="home_screen"),
    path("manifest.webmanifest", home_screen.manifest, name="manifest"),
    path("start/", home_screen.start, name="start_app"),
    path("sw.js", home_screen.worker, name="worker"),
    path("offline/", home_screen.offline, name="offline"),
    path("accounts/", include("lobby.accounts.urls")),
]
