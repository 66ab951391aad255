from django.urls import URLPattern, URLResolver, include, path

from rooms.people import hosting, members
from rooms.views import actions, opening, players, results, room, screen

of_a_tournament = [
    path("", results.page, name="room_results"),
    path("standings.csv", results.standings, {"kind": "csv"}, name="room_standings_csv"),
    path("standings.xlsx", results.standings, {"kind": "xlsx"}, name="room_standings_xlsx"),
    path("matches.csv", results.matches, {"kind": "csv"}, name="room_matches_csv"),
    path("matches.xlsx", results.matches, {"kind": "xlsx"}, name="room_matches_xlsx"),
]

in_a_room: list[URLPattern | URLResolver] = [
    path("", room.page, name="room"),
    path("state.json", room.as_json, name="room_state"),
    path("screen/", screen.page, name="room_screen"),
    path("terms/", opening.change_terms, name="room_terms"),
    path("join/", actions.join, name="room_join"),
    path("leave/", actions.for_member(members.leave), name="room_leave"),
    path("break/", actions.for_member(members.take_break), name="room_break"),
    path("start/", actions.to_move_on(hosting.start), name="room_start"),
    path("resume/", actions.to_move_on(hosting.resume), name="room_resume"),
    path("again/", actions.to_move_on(hosting.play_again), name="room_again"),
    path("pause/", actions.for_host(hosting.pause), name="room_pause"),
    path("wait/", actions.for_host(hosting.wait_longer), name="room_wait"),
    path("end/", actions.for_host(hosting.end), name="room_end"),
    path("lock/", actions.for_host(hosting.lock), name="room_lock"),
    path("unlock/", actions.for_host(hosting.unlock), name="room_unlock"),
    path("screens-off/", actions.for_host(hosting.turn_screens_off), name="room_screens_off"),
    path("players/", players.listing, name="room_players"),
    path("players/<int:member_id>/", players.page, name="room_player"),
    path("players/<int:member_id>/rename/", players.rename, name="room_rename"),
    path("players/<int:member_id>/remove/", players.change(hosting.remove), name="room_remove"),
    path(
        "players/<int:member_id>/let-back/", players.change(hosting.let_back), name="room_let_back"
    ),
    path(
        "players/<int:member_id>/stop-waiting/",
        players.change(hosting.stop_waiting),
        name="room_stop_waiting",
    ),
    path(
        "players/<int:member_id>/hand-over/",
        players.change(hosting.hand_over),
        name="room_hand_over",
    ),
    path("results/<int:number>/", include(of_a_tournament)),
]

urlpatterns = [
    path("rooms/", opening.new_room, name="rooms"),
    path("TV/", screen.ask_for_code, name="tv"),
    path("tv/", screen.ask_for_code, name="tv"),
    path("r/<str:code>/", include(in_a_room)),
    path("r/<anything:rest>", room.find, name="untidy_room"),
    path("R/<anything:rest>", room.find, name="untidy_room"),
]
