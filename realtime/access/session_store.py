"""Django's sessions in SQL, made to last for as long as they are used."""

from datetime import datetime, timedelta
from typing import Any

from django.contrib.sessions.backends import db
from django.db import Error
from django.utils import timezone

from realtime.db import query_timeout

RENEW_EVERY = timedelta(days=1)
RENEW_WITHIN_S = 0.1


class SessionStore(db.SessionStore):
    _expire_date: datetime | None = None

    def _get_session_from_db(self) -> Any:
        row = super()._get_session_from_db()  # type: ignore[misc]
        self._expire_date = row and row.expire_date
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
