"""What people are called in a room. It has nothing to do with their accounts."""

from collections.abc import Collection, Iterable

from games.models import Series
from lobby.names import rules, spelling
from rooms.models import Member, Pairing


def clean(typed: str) -> str:
    """Raises `ValidationError`."""
    if name := spelling.tidy(typed):
        rules.check_length(name)
        rules.validate_name(name)
        rules.refuse_staff_name(name)
    return name


def distinct(name: str, others: Iterable[Member]) -> str:
    """`name`, with a number added if it looks like one that any of `others` still holds."""
    return _numbered(name, (member for member in others if member.holds_name))


def free_name(name: str, everyone: Collection[Member]) -> None:
    """Add a number to a former member who has this name, so that results tell the two apart."""
    for member in everyone:
        if not member.holds_name and spelling.skeleton(member.nickname) == spelling.skeleton(name):
            _write(member, _numbered(member.nickname, everyone))


def rename(member: Member, name: str) -> None:
    free_name(name, list(Member.objects.filter(room=member.room_id)))
    _write(member, name)


def _numbered(name: str, others: Iterable[Member]) -> str:
    taken = {spelling.skeleton(member.nickname) for member in others}
    return next(each for each in rules.numbered(name) if spelling.skeleton(each) not in taken)


def _write(member: Member, name: str) -> None:
    """Rename them at their tables too, so that a name the host removed leaves History."""
    member.change(nickname=name)
    for side, alias in ("first", "alias_0"), ("second", "alias_1"):
        theirs = Pairing.objects.filter(**{side: member}).values("series")
        Series.objects.filter(pk__in=theirs).update(**{alias: name})
