"""Pages for those who have no account."""

from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from lobby.accounts import guests, rate_limits
from lobby.accounts.access import barriers, private_site, welcome_links
from lobby.accounts.forms.players import NicknameForm
from lobby.accounts.views.base import FormPage
from lobby.models import User


class NicknameView(FormPage):
    form_class = NicknameForm
    template_name = "account/nickname.html"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if isinstance(request.user, User) and not request.user.is_guest:
            return redirect("account_name")
        if isinstance(request.user, User) and request.user.in_care:
            return _keep_name(request, request.user)
        barriers.check_may_join(request)
        return super().dispatch(request, *args, **kwargs)

    def get_initial(self) -> dict[str, str]:
        guest = guests.guest_of(self.request)
        return {"nickname": guest.nickname if guest else ""}

    def form_valid(self, form: NicknameForm) -> HttpResponse:
        guest = guests.player_for(self.request)
        rate_limits.RENAMES.spend(guest.pk)
        guest.nickname, guest.replaced_name = form.cleaned_data["nickname"], ""
        guest.save(update_fields=["nickname", "replaced_name"])
        return HttpResponseRedirect(self.next_url or "/")


def _keep_name(request: HttpRequest, child: User) -> HttpResponse:
    """Only a leader renames a child, who can still say that they have seen a name from staff."""
    if request.POST.get("nickname") != child.nickname:
        raise barriers.BarredError(barriers.Barrier.IN_CARE)
    child.replaced_name = ""
    child.save(update_fields=["replaced_name"])
    return redirect("lobby")


@require_safe
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    if welcome_links.works(token):
        private_site.let_in(request, token)
    if private_site.is_allowed_in(request):
        return redirect("lobby")
    return render(request, "account/welcome_gone.html", status=HTTPStatus.GONE)
