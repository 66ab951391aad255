"""A group's name and seasons, and leaving or deleting it."""

from http import HTTPStatus

from django.contrib import messages
from django.db import transaction
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from games.bidi import with_names
from games.days import today
from groups.forms import GroupForm, SeasonForm
from groups.models import Season
from groups.people import lifetime, membership
from groups.standings import periods, results, titles
from groups.views.base import Visit, for_leaders, leader_action, member_action, refused
from lobby.accounts.forms import ConfirmForm

MAX_SEASONS = 100
SHEETS = {
    "attendance": gettext_lazy("Attendance"),
    "standings": gettext_lazy("Standings"),
    "results": gettext_lazy("Results"),
}


@require_http_methods(["GET", "HEAD", "POST"])
@for_leaders
def page(request: HttpRequest, visit: Visit) -> HttpResponse:
    group = visit.group
    form = GroupForm(request.POST if request.method == "POST" else None, initial=vars(group))
    if form.is_valid():
        with transaction.atomic():
            lifetime.rename(results.catch_up(group.pk), form.cleaned_data["name"])
        messages.success(request, _("The new name is saved."))
        return redirect("group_settings", group.code)
    seasons = list(group.seasons.all())
    context = {
        "form": form,
        "seasons": seasons,
        "periods": periods.on_offer(seasons),
        "period": periods.current(seasons),
        "sheets": [
            (title, f"group_{sheet}_xlsx", f"group_{sheet}_csv") for sheet, title in SHEETS.items()
        ],
    }
    return render(request, "groups/settings.html", visit.context | context, status=_status(form))


@require_http_methods(["GET", "HEAD", "POST"])
@for_leaders
def season(request: HttpRequest, visit: Visit, season_id: int | None = None) -> HttpResponse:
    group = visit.group
    new = Season(group=group, first_day=today())
    shown = get_object_or_404(group.seasons, pk=season_id) if season_id else new
    form = SeasonForm(request.POST if request.method == "POST" else None, instance=shown)
    if form.is_valid() and not season_id and group.seasons.count() >= MAX_SEASONS:
        form.add_error(None, _("This group has too many seasons. Delete an old one first."))
    if form.is_valid():
        with transaction.atomic():
            group = results.catch_up(group.pk)
            is_double_tap = not season_id and group.seasons.filter(**form.cleaned_data).exists()
            if not is_double_tap:
                form.save()
            if not is_double_tap and (not season_id or {*form.changed_data} - {"name"}):
                titles.season_changed(group, shown)
        return redirect("group_settings", group.code)
    context = visit.context | {"form": form, "season_id": season_id}
    return render(request, "groups/season.html", context, status=_status(form))


@leader_action
def delete_season(request: HttpRequest, visit: Visit, season_id: int) -> HttpResponse:
    visit.group.seasons.filter(pk=season_id).delete()
    return redirect("group_settings", visit.group.code)


@member_action
def leave(request: HttpRequest, visit: Visit) -> HttpResponse:
    membership.leave(visit.group, visit.me)
    messages.success(request, with_names(_("You have left {group}."), group=visit.group))
    return redirect("lobby")


@leader_action
def step_down(request: HttpRequest, visit: Visit) -> HttpResponse:
    membership.stop_leading(visit.group, visit.me)
    return redirect(visit.group)


@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_post_parameters()
@for_leaders
def delete(request: HttpRequest, visit: Visit) -> HttpResponse:
    group, is_post = visit.group, request.method == "POST"
    if not all(membership.may_unseat(visit.me, each) for each in group.members.leaders()):
        reason = _("Only the leader who has led for longest can delete the group.")
        return refused(request, visit, reason, HTTPStatus.FORBIDDEN)
    form = ConfirmForm(request.POST if is_post else None, request=request, user=visit.me.player)
    if form.is_valid():
        lifetime.delete(group)
        messages.success(request, with_names(_("{name} is deleted."), name=group))
        return redirect("lobby")
    context = visit.context | {"form": form, "children": lifetime.only_cared_for_by(group)}
    return render(request, "groups/delete.html", context, status=_status(form))


def _status(form: BaseForm) -> int:
    return HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
