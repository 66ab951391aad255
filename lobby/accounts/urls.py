from allauth.account.views import LogoutView, account_inactive
from django.urls import path

from lobby.accounts import views

urlpatterns = [
    path("signup/", views.SignupView.as_view(), name="account_signup"),
    path("login/", views.LoginView.as_view(), name="account_login"),
    path("logout/", LogoutView.as_view(), name="account_logout"),
    path("inactive/", account_inactive, name="account_inactive"),
]
