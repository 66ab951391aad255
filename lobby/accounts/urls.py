from allauth.account.views import account_inactive
from django.urls import path

from lobby.accounts.views import (
    account,
    choices,
    devices,
    first_admin,
    moving,
    password_reset,
    signing_in,
    switching,
    visitors,
)

urlpatterns = [
    path("signup/", signing_in.SignupView.as_view(), name="account_signup"),
    path("login/", signing_in.LoginView.as_view(), name="account_login"),
    path("logout/", signing_in.LogoutView.as_view(), name="account_logout"),
    path("nickname/", visitors.NicknameView.as_view(), name="account_nickname"),
    path("picture/", choices.PictureView.as_view(), name="account_picture"),
    path("table-settings/", choices.set_table_settings, name="account_table_settings"),
    path("switch/", switching.switch, name="account_switch"),
    path("switch/new/", switching.NewPlayerView.as_view(), name="account_new_player"),
    path("switch/remove/<int:device_id>/", switching.remove, name="account_remove_player"),
    path("switch/remember/", switching.remember, name="account_remember"),
    path("link/", devices.link, name="account_link"),
    path("link/use/", devices.use_code, name="account_use_code"),
    path("devices/<int:device_id>/sign-out/", devices.sign_out, name="account_sign_out_device"),
    path("move/", moving.move, name="account_move"),
    path("move/arrive/", moving.arrive, name="account_arrive"),
    path("first-admin/", first_admin.FirstAdminView.as_view(), name="account_first_admin"),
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
    path("", account.overview, name="account"),
    path("name/", account.NameView.as_view(), name="account_name"),
    path("email/", account.EmailView.as_view(), name="account_email"),
    path("password/change/", account.PasswordView.as_view(), name="account_change_password"),
    path("recovery-code/", account.NewCodeView.as_view(), name="account_new_code"),
    path("recovery-code/hide/", account.hide_code, name="account_hide_code"),
    path("data.json", account.DataView.as_view(), name="account_data"),
    path("delete/", account.DeleteView.as_view(), name="account_delete"),
]
