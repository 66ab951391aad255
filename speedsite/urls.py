from django.contrib import admin
from django.shortcuts import redirect
from django.templatetags.static import static
from django.urls import include, path

from lobby.accounts.views.choices import set_language
from speedsite.http.diagnostics.check import check
from speedsite.http.diagnostics.pages import not_upgraded
from speedsite.ops.health import healthz
from speedsite.ops.metrics import metrics

admin.site.site_header = admin.site.site_title = "Speed admin"

handler400 = "speedsite.http.outage.bad_request_page"
handler500 = "speedsite.http.outage.failure_page"

urlpatterns = [
    path("", include("lobby.urls")),
    path("", include("games.urls")),
    path("", include("rooms.urls")),
    path("", include("groups.urls")),
    path("", include("practice.urls")),
    path("", include("stats.urls")),
    path("admin/", admin.site.urls),
    path("check/", check, name="check"),
    path("favicon.ico", lambda request: redirect(static("speedsite/icons/icon-192.png"))),
    path("healthz", healthz, name="healthz"),
    path("language/", set_language, name="set_language"),
    path("metrics", metrics, name="metrics"),
    path("ws/<path:rest>", not_upgraded, name="not_upgraded"),
]
