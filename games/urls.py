from django.urls import path
from django.views.generic import TemplateView

from games import views

urlpatterns = [
    path("t/<uuid:table_id>/", views.table, name="table"),
    path("history/", views.match_history, name="history"),
    path("history/export.json", views.export_json, name="export_json"),
    path(
        "how-to-play/",
        TemplateView.as_view(template_name="games/how_to_play.html"),
        name="how_to_play",
    ),
]
