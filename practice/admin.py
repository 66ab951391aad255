from practice.coaching import admin  # noqa: F401
