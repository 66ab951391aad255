from django.urls import path
from django.views.generic import TemplateView

from games import views, watch_views

urlpatterns = [
    path("t/<uuid:table_id>/", views.table, name="table"),
    path("t/<uuid:table_id>/watch/", watch_views.watch, name="watch"),
    path("t/<uuid:table_id>/share/", watch_views.share_table, name="share_table"),
    path("t/<uuid:table_id>/unshare/", watch_views.unshare_table, name="unshare_table"),
    path("history/", views.match_history, name="history"),
    path("history/<int:match_id>/", views.match_page, name="match"),
    path("history/<int:match_id>/<int:number>/", views.replay, name="replay"),
    path("history/<int:match_id>/<int:number>/share/", views.share_replay, name="share_replay"),
    path("history/<int:match_id>/<int:number>/unshare/", views.stop_sharing, name="stop_sharing"),
    path("history/opponents/", views.head_to_head, name="head_to_head"),
    # A path, to take whatever a chat app has left on the end of the link.
    path("replay/<path:token>", views.shared_replay, name="shared_replay"),
    path("history/export.csv", views.export_spreadsheet, {"kind": "csv"}, name="export_csv"),
    path("history/export.xlsx", views.export_spreadsheet, {"kind": "xlsx"}, name="export_xlsx"),
    path("history/export.json", views.export_json, name="export_json"),
    path(
        "how-to-play/",
        TemplateView.as_view(template_name="games/how_to_play.html"),
        name="how_to_play",
    ),
]
