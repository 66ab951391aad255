from django.urls import path
from django.views.generic import TemplateView

from games.views import history, matches, table, watch

urlpatterns = [
    path("t/<uuid:table_id>/", table.table, name="table"),
    path("t/<uuid:table_id>/watch/", watch.watch, name="watch"),
    path("t/<uuid:table_id>/share/", watch.share_table, name="share_table"),
    path("t/<uuid:table_id>/unshare/", watch.unshare_table, name="unshare_table"),
    path("history/", history.match_history, name="history"),
    path("history/<int:match_id>/", matches.match_page, name="match"),
    path("history/<int:match_id>/<int:number>/", matches.replay, name="replay"),
    path("history/<int:match_id>/<int:number>/share/", matches.share_replay, name="share_replay"),
    path("history/<int:match_id>/<int:number>/unshare/", matches.stop_sharing, name="stop_sharing"),
    path("history/opponents/", history.head_to_head, name="head_to_head"),
    path("history/opponents/<int:who>/", history.rivalry_page, name="rivalry"),
    path("history/opponents/<slug:who>/", history.rivalry_page, name="rivalry"),
    # A path, to take whatever a chat app has left on the end of the link.
    path("replay/<path:token>", matches.shared_replay, name="shared_replay"),
    path("history/export.csv", history.export_spreadsheet, {"kind": "csv"}, name="export_csv"),
    path("history/export.xlsx", history.export_spreadsheet, {"kind": "xlsx"}, name="export_xlsx"),
    path("history/export.json", history.export_json, name="export_json"),
    path(
        "how-to-play/",
        TemplateView.as_view(template_name="games/how_to_play.html"),
        name="how_to_play",
    ),
]
