from games.series import MOST_TABLES, has_too_many_tables


class RefusedError(Exception):
    """Something that a player may not do. The message is written for them."""


def check_room_for_a_table(user_id: int | None) -> None:
    if user_id and has_too_many_tables(user_id):
        raise RefusedError(
            f"You have {MOST_TABLES} games going. Finish or resign one, or wait for it to close."
        )
