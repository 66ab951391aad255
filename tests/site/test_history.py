from tests.site.conftest import played


def test_the_export_has_only_the_players_own_matches_by_seat(client, mia, leo, outsider):
    played(mia, leo, 0, 1, 0, 0, 0)
    played(leo, mia, 1)

    matches = leo.get("/history/export.json").json()["matches"]

    assert [match["score"] for match in matches] == [[0, 1], [4, 1]]
    assert [(r["number"], r["winner"]) for r in matches[1]["rounds"]] == [
        *enumerate([0, 1, 0, 0, 0], 1)
    ]
    for stranger in (outsider, client):
        assert stranger.get("/history/export.json").json() == {"matches": []}


def test_the_page_shows_each_match_from_the_readers_side(client, mia, leo):
    played(mia, leo, 0, 1, 0, 0, 0)

    assert "1\N{EN DASH}4" in leo.get("/history/").text
    assert "4\N{EN DASH}1" in mia.get("/history/").text
    assert "No matches yet" in client.get("/history/").text
