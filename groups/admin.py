from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from games.admin.base import Listing, ReadOnly
from games.admin.filters import OneOf
from groups.models import Group, Member
from groups.people import lifetime, membership
from groups.standings import results
from lobby.errors import RefusedError
from lobby.models import User

_HAS_LEADER = Q(Exists(Member.objects.leaders().filter(group=OuterRef("pk"))))


class Leadership(OneOf):
    title = parameter_name = "leader"
    conditions = {"yes": ("Has a leader", _HAS_LEADER), "no": ("Has none", ~_HAS_LEADER)}


class Role(OneOf):
    title = parameter_name = "role"
    conditions = {
        "leader": ("Leader", Q(leads_since__isnull=False)),
        "child": ("Child", Q(in_care=True)),
        "member": ("Member", Q(leads_since=None, in_care=False)),
    }


@admin.register(Group)
class GroupAdmin(Listing[Group]):
    list_display = ["name", "code", "member_list", "has_leader", "created_at"]
    list_filter = [Leadership, "created_at"]
    search_fields = ["name", "code"]
    search_help_text = "A group's name or code, or a member's name."
    ordering = ["-pk"]
    fields = ["name", "code", "member_list", "has_leader", "created_at"]
    readonly_fields = ["code", "member_list", "has_leader", "created_at"]
    csv_fields = ["code", "name", "member_count", "is_led", "created_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Group]:
        own = Member.objects.current().filter(group=OuterRef("pk"))
        count = Subquery(own.values("group").annotate(n=Count("pk")).values("n"))
        return super().get_queryset(request).annotate(member_count=count, is_led=_HAS_LEADER)

    def rows_with(self, request: HttpRequest, word: str) -> Q:
        named = Member.objects.current().filter(user__in=User.objects.named(word))
        return super().rows_with(request, word) | Q(pk__in=named.values("group"))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    @admin.display(description="members", ordering="member_count")
    def member_list(self, group: Any) -> str:
        listing = reverse("admin:groups_member_changelist", query={"group__id__exact": group.pk})
        return format_html('<a href="{}">{}</a>', listing, group.member_count or 0)

    @admin.display(boolean=True)
    def has_leader(self, group: Any) -> bool:
        return bool(group.is_led)

    def save_model(self, request: HttpRequest, obj: Group, form: Any, change: bool) -> None:
        lifetime.rename(results.catch_up(obj.pk), obj.name)

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        """The children go too, and a list of every result would hide that."""
        children = {each: lifetime.only_cared_for_by(each, besides=objs) for each in objs}
        listed = [part for each, own in children.items() for part in (str(each), [*map(str, own)])]
        count = len({child for own in children.values() for child in own})
        may = not count or request.user.has_perm("lobby.delete_user")
        counts = {"groups": len(children), "children": count}
        return [*filter(None, listed)], counts, set() if may else {"user"}, []

    def delete_model(self, request: HttpRequest, obj: Group) -> None:
        lifetime.delete(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Group]) -> None:
        for group in queryset:
            lifetime.delete(group)


@admin.register(Member)
class MemberAdmin(ReadOnly, Listing[Member]):
    """Whoever may see or change groups may see or change these."""

    list_display = ["user", "group", "role", "allows_links", "joined_at", "left_at"]
    list_display_links = ["role"]
    list_select_related = ["user", "group"]
    player_columns = ["user"]
    list_filter = [Role]
    search_fields = ["user__username", "group__name", "group__code"]
    search_help_text = "A member's name, or their group's name or code."
    ordering = ["-pk"]
    fields = ["user", "group", "role", "allows_links", "allows_account", "joined_at", "left_at"]
    actions = ["make_leader", "export_csv"]
    csv_fields = ["group__code", "user__username", "leads_since", "in_care", "joined_at", "left_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Member]:
        return super().get_queryset(request).exclude(user=None)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup == "group__id__exact" or super().lookup_allowed(lookup, value, request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("groups.view_group") or self.has_act_permission(request)

    def has_act_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("groups.change_group")

    @admin.action(description="Make a leader", permissions=["act"])
    def make_leader(self, request: HttpRequest, chosen: QuerySet[Member]) -> None:
        for member in chosen:
            try:
                with transaction.atomic():
                    membership.make_leader(results.catch_up(member.group_id), member)
                    self.log_change(request, member, "Made a leader.")
                self.message_user(request, f"{member.name} now leads {member.group}.")
            except RefusedError as refusal:
                messages.error(request, f"{member.name}: {refusal}")
