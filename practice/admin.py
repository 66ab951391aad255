import practice.coach.admin
import practice.daily.admin  # noqa: F401
