from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "speedsite"

    def ready(self) -> None:
        from speedsite.ops import checks  # noqa: F401
