from practice.daily import admin as _daily  # noqa: F401
