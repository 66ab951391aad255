"""Django's sessions in SQL, made to last for as long as they are used."""

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.backends import db
from django.db import Error
from django.http import HttpRequest
from django.utils import timezone

from realtime.db import query_timeout

RENEW_EVERY = timedelta(days=1)
RENEW_WITHIN_S = 0.1
_NOT_FOUND_YET = "not found yet"

finders: list[Callable[[Mapping[str, str]], str]] = []
"""Each gives the key of a browser's session from its other cookies, or else an empty string."""


class SessionStore(db.SessionStore):
    """A browser's session. `sessionid` wins if it names one, because scripts set only that.

    Browsers share cookies between the ports of a host, so another Django site there may have
    replaced or deleted it. Then `finders` are asked.
    """

    _expire_date: datetime | None = None
    _came: tuple[str, dict[str, Any]]

    def __init__(self, cookies: Mapping[str, str]) -> None:
        super().__init__(cookies.get(settings.SESSION_COOKIE_NAME))
        self._session_key = self.session_key or _NOT_FOUND_YET  # Or Django would never load it.
        self._cookies = cookies

    def load(self) -> dict[str, Any]:
        row = self._go_to("" if self.session_key == _NOT_FOUND_YET else self.session_key)
        for find in finders:
            row = row or self._go_to(find(self._cookies))
        data = self.decode(row.session_data) if row else {}
        self._came = self.session_key or "", dict(data)
        return data

    def as_it_came(self) -> tuple[str, dict[str, Any]]:
        """Its key and data, before anyone signed in or out."""
        self.keys()
        return self._came

    def clear(self) -> None:
        self.as_it_came()
        super().clear()

    def move_to(self, key: str) -> None:
        """Carry on in that session, if there is one, in place of this."""
        self.as_it_came()
        if data := db.SessionStore(key).load() if key else {}:
            self._session_key, self._session_cache, self.modified = key, data, True

    def _go_to(self, key: str | None) -> Any:
        self._session_key = key
        row = self.session_key and self._get_session_from_db()  # type: ignore[attr-defined]
        self._expire_date = row.expire_date if row else None
        return row

    def renew(self) -> bool:
        """Extend a loaded session's expiry if that is due, and say whether it was.

        Unlike a save, this cannot undo what another request has done to the session meanwhile.
        """
        end = self.get_expiry_date()
        if self._expire_date is None or end - self._expire_date < RENEW_EVERY:
            return False
        row = self.model.objects.filter(pk=self.session_key, expire_date__gt=timezone.now())
        try:
            with query_timeout.at_most(RENEW_WITHIN_S):
                return bool(row.update(expire_date=end))
        except Error:
            return False  # The database is locked or full. The next page tries again.


def session_of(request: HttpRequest) -> SessionStore:
    assert isinstance(request.session, SessionStore)
    return request.session
