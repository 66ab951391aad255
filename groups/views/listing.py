"""A player's groups, and starting one."""

from http import HTTPStatus

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from groups.forms import GroupForm
from groups.models import Member
from groups.people import lifetime
from lobby.accounts.access import barriers
from lobby.limits import Limit
from lobby.models.users import has_account

NEW_GROUPS = Limit("new groups", most=20, minutes=60)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    barriers.check_may_join(request)
    form = GroupForm(request.POST if request.method == "POST" else None)
    if form.is_bound and not has_account(request.user):
        return redirect_to_login(request.path)
    if form.is_valid() and has_account(user := request.user):
        NEW_GROUPS.spend(user.pk)
        return redirect(lifetime.start(user, form.cleaned_data["name"]))
    own = Member.objects.current().filter(user=request.user.pk or 0).select_related("group")
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    context = {"form": form, "places": own.order_by("pk")}
    return render(request, "groups/listing.html", context, status=status)
