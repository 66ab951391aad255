from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin

from games.admin import ReadOnly
from lobby.models import Invite, User


@admin.register(User)
class UserAdmin(DjangoUserAdmin[User]):
    list_display = ["username", "is_guest", "is_active", "is_staff", "date_joined"]
    list_filter = ["is_guest", "is_active", "is_staff"]


@admin.register(Invite)
class InviteAdmin(ReadOnly, admin.ModelAdmin[Invite]):
    list_display = ["code", "host", "accepted_by", "created_at", "accepted_at"]
    list_select_related = ["host", "accepted_by"]
    search_fields = ["code", "host__username"]
    ordering = ["-created_at"]
