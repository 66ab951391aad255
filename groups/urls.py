from django.urls import URLPattern, URLResolver, include, path

from games.history.exports import SPREADSHEETS
from groups.people import children as child_actions
from groups.people import membership
from groups.views import children, door, downloads, home, joining, listing, members, night, settings

of_a_member = [
    path("", members.page, name="group_member"),
    path("remove/", members.remove, name="group_remove"),
    path("let-back/", members.change(membership.let_back), name="group_let_back"),
    path("lead/", members.change(membership.make_leader), name="group_make_leader"),
    path("ask/", members.change(child_actions.ask), name="group_ask"),
    path("link/", children.link, name="group_child_link"),
    path("card/", children.sheet, name="group_card"),
    path("card/replace/", children.replace_card, name="group_replace_card"),
    path("rename/", children.rename, name="group_rename_child"),
    path("sign-out/", children.sign_out, name="group_sign_out"),
    path("links-on/", children.allow, {"allows_links": True}, name="group_links_on"),
    path("links-off/", children.allow, {"allows_links": False}, name="group_links_off"),
    path("let-go/", children.allow, {"allows_account": True}, name="group_let_go"),
    path("keep/", children.allow, {"allows_account": False}, name="group_keep"),
    path("withdraw/<int:group_id>/", children.withdraw, name="group_withdraw"),
    path("data.json", children.data, name="group_child_data"),
    path("delete/", children.delete, name="group_delete_child"),
]

in_a_group: list[URLPattern | URLResolver] = [
    path("", home.page, name="group"),
    path("standings.json", home.standings_as_json, name="group_standings"),
    path("champions/", home.champions, name="group_champions"),
    path("evenings/", home.past_evenings, name="group_evenings"),
    path("night/", night.open_or_call, name="group_night"),
    path("night/join/", night.join, name="group_night_join"),
    path("night/not-now/", night.decline, name="group_night_decline"),
    path("door/", door.page, name="group_door"),
    path("door/open/", door.open_door, name="group_door_open"),
    path("door/close/", door.close, name="group_door_close"),
    path("door/not-me/", door.not_me, name="group_door_not_me"),
    path("door/<int:user_id>/", door.enter, name="group_door_enter"),
    path("door/<int:user_id>/undo/", door.undo, name="group_door_undo"),
    path("members/", members.listing, name="group_members"),
    path("members/undo/", members.undo_adding, name="group_undo_adding"),
    path("members/take-in/", members.take_in, name="group_take_in"),
    path("members/sign-out/", children.sign_out_all, name="group_sign_out_all"),
    path("members/<int:user_id>/", include(of_a_member)),
    path("cards/", children.sheet, name="group_cards"),
    path("link/", members.renew_link, name="group_renew_link"),
    path("answer/", members.answer, name="group_answer"),
    path("settings/", settings.page, name="group_settings"),
    path("seasons/", settings.season, name="group_new_season"),
    path("seasons/<int:season_id>/", settings.season, name="group_season"),
    path("seasons/<int:season_id>/delete/", settings.delete_season, name="group_delete_season"),
    path("leave/", settings.leave, name="group_leave"),
    path("step-down/", settings.step_down, name="group_step_down"),
    path("delete/", settings.delete, name="group_delete"),
    *(
        path(
            f"{sheet}.{kind}",
            downloads.download,
            {"sheet": sheet, "kind": kind},
            name=f"group_{sheet}_{kind}",
        )
        for sheet in downloads.SHEETS
        for kind in SPREADSHEETS
    ),
]

urlpatterns = [
    path("groups/", listing.page, name="groups"),
    path("g/<str:code>/", include(in_a_group)),
    path("g/<anything:code>", home.find, name="untidy_group"),
    path("G/<anything:code>", home.find, name="untidy_group"),
    path("j/<str:code>/", joining.page, name="group_link"),
    path("j/<anything:code>", joining.page, name="untidy_group_link"),
    path("J/<anything:code>", joining.page, name="untidy_group_link"),
]
