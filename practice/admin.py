import practice.coaching.admin
import practice.daily.admin  # noqa: F401
