"""The terms last chosen in this browser, which the front page offers again."""

import msgspec
from django.http import HttpRequest

from games.rules.score import Options
from games.table.terms import Terms

SESSION_KEY = "terms"


def remember(request: HttpRequest, options: Options) -> None:
    if Terms.of(options) != recall(request):
        request.session[SESSION_KEY] = msgspec.to_builtins(Terms.of(options))


def recall(request: HttpRequest) -> Terms:
    return msgspec.convert(request.session.get(SESSION_KEY, {}), Terms)
