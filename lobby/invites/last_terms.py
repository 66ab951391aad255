"""The terms that a player last chose, which the front page offers again."""

import msgspec
from django.http import HttpRequest

from games.rules.score import Options
from games.table.terms import Terms
from lobby.models import User


def remember(request: HttpRequest, options: Options) -> None:
    if isinstance(request.user, User) and Terms.of(options) != recall(request):
        request.user.change(last_terms=msgspec.to_builtins(Terms.of(options)))


def recall(request: HttpRequest) -> Terms:
    own = request.user.last_terms if isinstance(request.user, User) else None
    # 0.2.0 kept them in the session.
    return msgspec.convert(request.session.get("terms", {}) if own is None else own, Terms)
