"""Users in Django admin."""

import unicodedata
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth import admin as auth_admin
from django.contrib.auth import forms as auth_forms
from django.db.models import Q, QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from games.admin import search
from games.admin.base import Listing
from games.admin.filters import OneOf
from games.bidi import with_names
from games.models import Series
from games.rules.pairs import BOTH
from lobby.accounts.data.deletion import delete_account
from lobby.accounts.guests.merge import merge_guest
from lobby.accounts.passwords import recovery
from lobby.admin.devices import WithDevices
from lobby.models import User, WelcomeLink

ONLY_SUPERUSERS = "{name} is staff, so only a superuser can do that."


class LoginForm(AdminAuthenticationForm):
    def confirm_login_allowed(self, user: Any) -> None:
        """The last step before the admin's sign-in replaces a guest's session."""
        super().confirm_login_allowed(user)
        if self.request:
            merge_guest(self.request, user)


class ChecksName(ModelForm[User]):
    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if name == unicodedata.normalize("NFKC", self.instance.username):  # As the field does.
            return self.instance.username
        return User(pk=self.instance.pk, is_staff="is_staff" in self.data).check_name(name)


class AddForm(ChecksName, auth_forms.AdminUserCreationForm):
    pass


class ChangeForm(ChecksName, auth_forms.UserChangeForm[User]):
    pass


class PasswordForm(auth_forms.AdminPasswordChangeForm):  # type: ignore[type-arg]
    def save(self, commit: bool = True) -> Any:
        """Writes only the password, for the reason given in `UserAdmin.save_model`."""
        user = super().save(commit=False)
        if commit:
            user.save(update_fields=["password"])
        return user


class Standing(OneOf):
    title = parameter_name = "standing"
    conditions = {"active": ("Active", Q(is_active=True)), "banned": ("Banned", Q(is_active=False))}


class UserAdmin(WithDevices, Listing[User], auth_admin.UserAdmin[User]):
    """`stats.admin.users` gives the list its columns."""

    add_form = AddForm
    form = ChangeForm
    change_password_form = PasswordForm
    actions = ["ban", "unban", "make_reset_links", "sign_out_everywhere", "export_csv"]
    list_filter = [
        "is_guest",
        "was_guest",
        "in_care",
        Standing,
        "is_staff",
        "is_simulated",
        "date_joined",
    ]
    search_fields = ["username", "email"]
    search_help_text = "A name, a nickname in a room, or an email address."
    permission_fields = ["is_staff", "is_superuser", "groups", "user_permissions"]
    history = ["is_guest", "was_guest", "is_simulated", "date_joined", "signed_up_at", "last_login"]
    readonly_fields = [*history, "in_care", "device_list", "code"]
    fieldsets = [
        (None, {"fields": ["username", "nickname", "password", "email", "is_active"]}),
        ("Picture", {"fields": ["animal", "colour"]}),
        ("Permissions", {"fields": [*permission_fields]}),
        ("History", {"fields": [*readonly_fields]}),
    ]
    csv_fields = ["id", "username", "email", "is_active", "is_staff", *history, "animal", "colour"]

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        if obj is None or self.has_change_permission(request, obj):
            return super().get_fieldsets(request, obj)
        # The password's field has a button that only those who may change it can use.
        return [(None, {"fields": ["username", "email", "is_active"]}), *self.fieldsets[1:]]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        fixed = [*self.readonly_fields]
        if not _is_superuser(request) or (obj and (obj.is_guest or obj.is_simulated)):
            fixed += self.permission_fields
        if not (obj and obj.is_guest):
            fixed.append("nickname")
        if obj and obj.is_simulated:
            fixed.append("username")
        if obj == request.user:
            fixed.append("is_active")
        return fixed

    def rows_with(self, request: HttpRequest, word: str) -> Q:
        """A child from a game night may know no other name."""
        found, tables = super().rows_with(request, word), Series.objects.aliased()
        for seat in BOTH:
            named = tables.filter(search.in_names(tables, f"alias_{seat}", word))
            found |= Q(pk__in=named.values(f"player_{seat}"))
        return found

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return _may_manage(request, obj) and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return _may_manage(request, obj) and super().has_delete_permission(request, obj)

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[Any, Any, set[str], Any]:
        """Nobody has permission to delete an invite, which must not stop its host's deletion."""
        deleted, counts, lacking, protected = super().get_deleted_objects(objs, request)
        return deleted, counts, lacking & {self.opts.verbose_name}, protected

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        """Writing the whole row would undo a sign-up or a deletion made at the same moment."""
        columns = {field.name for field in self.opts.concrete_fields}
        changed = columns & {*form.changed_data}
        if change and changed & {"username", "nickname"} and obj != request.user:
            obj.replaced_name = obj.replaced_name or str(User.objects.get(pk=obj.pk))
            changed.add("replaced_name")
        obj.save(update_fields=changed if change else None)

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        delete_account(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            delete_account(user)

    @admin.action(description="Ban", permissions=["change"])
    def ban(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set_active(request, users, active=False)

    @admin.action(description="Unban", permissions=["change"])
    def unban(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set_active(request, users, active=True)

    def _set_active(self, request: HttpRequest, users: QuerySet[User], *, active: bool) -> None:
        done, changed = "Unbanned" if active else "Banned", 0
        had_links = WelcomeLink.objects.working().exists()
        for user in users.exclude(is_active=active):
            if user == request.user:
                messages.error(request, "You cannot ban yourself.")
            elif not self.has_change_permission(request, user):
                refuse(request, ONLY_SUPERUSERS, user)
            else:
                user.is_active = active
                user.save(update_fields=["is_active"])
                self.log_change(request, user, f"{done}.")
                changed += 1
        level = messages.SUCCESS if changed else messages.WARNING
        self.message_user(request, f"Players {done.lower()}: {changed}.", level)
        if had_links and changed and not active:
            messages.info(request, "They may know a welcome link, so every one is now revoked.")

    @admin.action(description="Make a link to choose a new password", permissions=["change"])
    def make_reset_links(self, request: HttpRequest, users: QuerySet[User]) -> HttpResponse | None:
        links = []
        for user in users:
            if not self.has_change_permission(request, user):
                refuse(request, ONLY_SUPERUSERS, user)
            elif user.is_simulated:
                refuse(request, "{name} is not a person, and has no password.", user)
            elif user.is_guest or not user.is_active:
                refuse(request, "{name} is a guest or not active, and cannot sign in.", user)
            else:
                links.append((user, recovery.reset_link(request, user)))
                self.log_change(request, user, "Made a link to choose a new password.")
        if not links:
            return None
        context = {**self.admin_site.each_context(request), "title": "Password links"}
        return TemplateResponse(request, "account/admin_links.html", {**context, "links": links})


def refuse(request: HttpRequest, reason: str, user: User) -> None:
    messages.error(request, with_names(reason, name=user))


def _is_superuser(request: HttpRequest) -> bool:
    return isinstance(request.user, User) and request.user.is_superuser


def _may_manage(request: HttpRequest, user: User | None) -> bool:
    """Whoever can set a password has that user's powers, so staff are for superusers alone."""
    return user is None or _is_superuser(request) or not user.has_powers
