"""Gives each walkover the forfeited match that it stands for."""

from django.apps.registry import Apps
from django.db import migrations

TERMS = ("best_of", "same_rank", "jokers", "all_six", "decider")


def add_matches(apps: Apps, schema_editor: object) -> None:
    models = "rooms.Pairing", "games.Series", "games.Match"
    pairings, tables, matches = (apps.get_model(name).objects for name in models)
    walkovers = pairings.filter(outcome="walkover", match=None, winner__isnull=False)
    for pairing in list(walkovers.select_related("first", "second", "tournament__room")):
        first, second, at = pairing.first, pairing.second, pairing.settled_at
        pairing.series = pairing.series or tables.create(
            player_0_id=first.user_id,
            player_1_id=None if second.user_id == first.user_id else second.user_id,
            alias_0=first.nickname,
            alias_1=second.nickname,
            uses_aliases=True,
            one_match=True,
            absence_forfeits=True,
            back_to=f"/r/{pairing.tournament.room.code}/",
            created_at=at,
            closed_at=at,
            **{name: getattr(pairing.tournament, name) for name in TERMS},
        )
        result = {"ending": "forfeited", "winner": int(pairing.winner_id == second.pk)}
        match, _ = matches.get_or_create(
            series=pairing.series, number=1, defaults={"started_at": at, "ended_at": at, **result}
        )
        # Its loser left in the middle of it.
        if matches.filter(pk=match.pk, ending="abandoned").update(**result):
            for mark in "summed_0", "summed_1":
                summed = tables.filter(pk=match.series_id).exclude(**{mark: ""})
                summed.update(**{mark: "changed"})
        pairing.match = match
        pairing.save(update_fields=["series", "match"])


class Migration(migrations.Migration):
    safe_because = "0.2.0 stores the same rows for someone who does not come to a table."

    dependencies = [("games", "0017_close_reason"), ("rooms", "0003_waiting")]

    operations = [migrations.RunPython(add_matches, migrations.RunPython.noop)]
