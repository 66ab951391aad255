"""Where the walk goes. A new page, sheet or dialog joins it by one line here.

Stops name routes and selectors, never words, so that the walk works in any language.
"""

from tests.browser import scripted
from tests.engines.drawn import Drawn
from tests.engines.walk import LinkDown, Page, Table, Tile, Watch

PAGES = [
    Page("lobby", "stranger"),
    Page("how_to_play", "stranger"),
    Page("history", "stranger"),
    Page("check", "stranger"),
    Page("not_upgraded", "stranger", "lobby/", status=400),
    Page("account_signup", "stranger"),
    Page("account_login", "stranger"),
    Page("account_inactive", "stranger"),
    Page("account_reset_password", "stranger"),
    Page("account_reset_by_email", "stranger"),
    Page("account_reset_by_link", "stranger", "{member}", "{token}"),
    Page("account_reset_by_link", "stranger", "{member}", "expired", status=410),
    Page("invite", "stranger", "{code}"),
    Page("invite", "stranger", "{used_code}", status=410),
    Page("find_invite", "stranger", status=404),
    Page("table", "stranger", "{table}", status=403),
    Page("table", "stranger", "00000000-0000-0000-0000-000000000000", status=404),
    Page("watch", "stranger", "{table}", status=403),
    Page("match", "stranger", "{match}", status=404),
    Page("shared_replay", "stranger", "{replay_token}"),
    Page("shared_replay", "stranger", "gone", status=404),
    Page("lobby", "guest"),
    Page("invite", "guest", "{missed_code}"),
    Page("account_logout", "guest"),
    Page("account_login", "guest"),
    Page("account_nickname", "guest"),
    Page("players", "guest"),
    Page("lobby", "member"),
    Page("friends", "member"),
    Page("players", "member"),
    Page("player", "member", "{opponent}"),
    Page("profile", "member"),
    Page("history", "member"),
    Page("match", "member", "{match}"),
    Page("replay", "member", "{match}", "1"),
    Page("share_replay", "member", "{match}", "1"),
    Page("head_to_head", "member"),
    Page("invite", "member", "{challenge}"),
    Page("account", "member"),
    Page("account_name", "member"),
    Page("account_email", "member"),
    Page("account_change_password", "member"),
    Page("account_new_code", "member"),
    Page("account_delete", "member"),
    Page("lobby", "friend"),
    Page("friends", "friend"),
    Page("invite", "friend", "{code}"),
    Page("invite", "friend", "{challenge}"),
    Page("invite", "admin", "{open_code}"),
    Page("stats", "admin"),
    Page("tv", "stranger"),
    Page("room", "stranger", "{gathering}"),
    Page("room", "stranger", "AAAAAA", status=404),
    Page("lobby", "host"),
    Page("rooms", "host"),
    Page("room", "host", "{gathering}"),
    Page("room", "host", "{paused}"),
    Page("room_terms", "host", "{gathering}"),
    Page("room_players", "host", "{gathering}"),
    Page("room_player", "host", "{gathering}", "{leo}"),
    Page("room_results", "host", "{paused}", "1"),
    Page("room", "pupil", "{gathering}"),
    Page("room", "pupil", "{finished}"),
    Page("room_results", "pupil", "{finished}", "1"),
    Drawn("account/barred.html", barrier="not_invited"),
    Drawn("account/barred.html", barrier="banned"),
    Drawn("account/barred.html", barrier="signed_out", back_to="/"),
    Drawn("account/welcome_gone.html"),
    Drawn("403_csrf.html"),
    Drawn("403_csrf.html", no_cookie="yes"),
    Drawn("404.html"),
    Drawn("500.html"),
    Drawn("503.html"),
]

MENU = "[data-opens=menu]"
WATCH_LINK = [MENU, "[data-opens=watch-link]"]
WATCHED = {
    name: scripted.SCREENS[name]
    for name in ("countdown with house rules", "playing while watched", "stalling", "away", "over")
} | {"won by the other": scripted.BETWEEN | {"rounds": scripted.ROUNDS[:2]}}
TABLE = [
    *(Table(name, position) for name, position in scripted.SCREENS.items()),
    Table("waiting", scripted.WAITING),
    Table("notice", scripted.OVER, shows=".table-notice"),
    Table("menu", taps=[MENU], shows="#menu"),
    Table("language", taps=[MENU, "[data-opens=language]"], shows="#language"),
    Table("resign", taps=[MENU, "[data-opens=resign]"], shows="#resign"),
    Table("safety", taps=[MENU, "[data-opens=safety]"], shows="#safety"),
    Table("watch link", taps=WATCH_LINK, shows="#watch-link"),
    Table("terms", scripted.OVER | scripted.JOKERS, taps=["[data-opens=terms]"], shows="#terms"),
    Table("newcomer", scripted.WAITING, newcomer=True, shows="#rules"),
    LinkDown("lost"),
    LinkDown("signed-out", 4401),
    LinkDown("barred", 4403),
    LinkDown("taken", 4409),
    LinkDown("limited", 4429),
    LinkDown("banned", message={"type": "error", "why": "banned"}),
    LinkDown("blocked", ever_opens=False),
    LinkDown("unreachable", ever_opens=False, offline=True),
    Table("over with extras", scripted.OVER, shows="#after-match > *"),
    *(
        Table(f"arranged {name}", position, table="{arranged}")
        for name, position in scripted.ARRANGED_SCREENS.items()
    ),
    Table("arranged menu", scripted.ARRANGED, table="{arranged}", taps=[MENU], shows="#menu"),
    *(Watch(f"watch {name}", position) for name, position in WATCHED.items()),
    *(
        Watch(f"watch arranged {name}", scripted.ARRANGED_SCREENS[name], table="{arranged}")
        for name in ("waiting", "away", "no-show")
    ),
    *(Tile(f"tile {name}", position) for name, position in WATCHED.items()),
    Tile("tile arranged away", scripted.ARRANGED_SCREENS["away"]),
    Table("friend away", scripted.ALONE, "guest", "{undealt}", shows="#whereabouts > *"),
    Table("lesson", {"terms": scripted.TERMS | {"level": "patient"}}, "guest", "{bot_table}"),
    Table("watch link made", {}, "guest", "{bot_table}", taps=WATCH_LINK, shows="#copy"),
    Table("over as a guest", scripted.OVER, who="guest", table="{bot_table}"),
]

# Routes that answer a GET but are no page. One that refuses a GET needs no line.
LEFT_OUT = {
    "admin": "Django's own pages",
    "alerts": "a part of every page",
    "account_welcome": "a redirect",
    "after_match": "a part of the table",
    "notices": "a part of the table",
    "share_table": "a part of the table",
    "whereabouts": "a part of the table",
    "untidy_invite": "leads to an invite",
    "untidy_room": "leads to a room",
    "room_join": "leads to a room",
    "room_screen": "measured at a TV's size, in test_game_night.py",
    "room_state": "for machines",
    "room_standings_csv": "a download",
    "room_matches_csv": "a download",
    "account_data": "a download",
    "export_csv": "a download",
    "export_json": "a download",
    "favicon.ico": "a picture",
    "healthz": "for machines",
    "manifest": "for machines",
}
