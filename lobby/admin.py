from allauth.account.admin import EmailAddress
from django.contrib import admin

from games.admin import ReadOnly
from lobby.accounts.admin import LoginForm, UserAdmin
from lobby.models import Invite, User

admin.site.login_form = LoginForm
admin.site.register(User, UserAdmin)
admin.site.unregister(EmailAddress)  # Always empty: an email is kept on its user.


@admin.register(Invite)
class InviteAdmin(ReadOnly, admin.ModelAdmin[Invite]):
    list_display = ["code", "host", "accepted_by", "created_at", "accepted_at"]
    list_select_related = ["host", "accepted_by"]
    search_fields = ["code", "host__username"]
    ordering = ["-created_at"]
