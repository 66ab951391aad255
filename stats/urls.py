from django.urls import path

from stats import views

urlpatterns = [
    path("admin/stats/", views.overview_page, name="stats"),
    path("admin/stats/players/", views.players_page, name="stats_players"),
    path("admin/stats/series/", views.series_page, name="stats_series"),
    path("admin/stats/fairness/", views.fairness_page, name="stats_fairness"),
    path("admin/stats/health/", views.health_page, name="stats_health"),
    path("admin/stats/player/<int:user_id>/", views.player_page, name="stats_player"),
]
