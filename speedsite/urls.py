from django.contrib import admin
from django.urls import include, path
from django.views.generic import TemplateView

from speedsite.health import healthz

admin.site.site_header = admin.site.site_title = "Speed admin"

manifest = TemplateView.as_view(
    template_name="manifest.webmanifest", content_type="application/manifest+json"
)

urlpatterns = [
    path("", include("lobby.urls")),
    path("", include("games.urls")),
    path("admin/", admin.site.urls),
    path("healthz", healthz, name="healthz"),
    path("manifest.webmanifest", manifest, name="manifest"),
]
