from allauth.account.views import account_inactive
from django.urls import path

from lobby.accounts.views import account, password_reset, signing_in, visitors

urlpatterns = [
    path("signup/", signing_in.SignupView.as_view(), name="account_signup"),
    path("login/", signing_in.LoginView.as_view(), name="account_login"),
    path("logout/", signing_in.LogoutView.as_view(), name="account_logout"),
    path("nickname/", visitors.NicknameView.as_view(), name="account_nickname"),
    path("welcome/<str:token>/", visitors.welcome, name="account_welcome"),
    path("inactive/", account_inactive, name="account_inactive"),
    path("password/reset/", password_reset.ByCodeView.as_view(), name="account_reset_password"),
    path(
        "password/reset/email/", password_reset.ByEmailView.as_view(), name="account_reset_by_email"
    ),
    path(
        "password/reset/<int:user_id>/<str:token>/",
        password_reset.ByLinkView.as_view(),
        name="account_reset_by_link",
    ),
    path("", account.AccountView.as_view(), name="account"),
    path("name/", account.NameView.as_view(), name="account_name"),
    path("email/", account.EmailView.as_view(), name="account_email"),
    path("password/change/", account.PasswordView.as_view(), name="account_change_password"),
    path("recovery-code/", account.NewCodeView.as_view(), name="account_new_code"),
    path("recovery-code/hide/", account.hide_code, name="account_hide_code"),
    path("data.json", account.DataView.as_view(), name="account_data"),
    path("delete/", account.DeleteView.as_view(), name="account_delete"),
]
