from allauth.account.views import account_inactive
from django.urls import path

from lobby.accounts.views import entry, forgotten, own, visitors

urlpatterns = [
    path("signup/", entry.SignupView.as_view(), name="account_signup"),
    path("login/", entry.LoginView.as_view(), name="account_login"),
    path("logout/", entry.LogoutView.as_view(), name="account_logout"),
    path("nickname/", visitors.NicknameView.as_view(), name="account_nickname"),
    path("welcome/<str:token>/", visitors.come_in, name="account_welcome"),
    path("inactive/", account_inactive, name="account_inactive"),
    path("password/reset/", forgotten.ByCodeView.as_view(), name="account_reset_password"),
    path("password/reset/email/", forgotten.ByEmailView.as_view(), name="account_reset_by_email"),
    path(
        "password/reset/<int:user_id>/<str:token>/",
        forgotten.ByLinkView.as_view(),
        name="account_reset_by_link",
    ),
    path("", own.AccountView.as_view(), name="account"),
    path("name/", own.NameView.as_view(), name="account_name"),
    path("email/", own.EmailView.as_view(), name="account_email"),
    path("password/change/", own.PasswordView.as_view(), name="account_change_password"),
    path("recovery-code/", own.NewCodeView.as_view(), name="account_new_code"),
    path("recovery-code/hide/", own.hide_code, name="account_hide_code"),
    path("data.json", own.DataView.as_view(), name="account_data"),
    path("delete/", own.DeleteView.as_view(), name="account_delete"),
]
