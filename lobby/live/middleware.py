from collections.abc import Callable

from django.http import HttpRequest, HttpResponse


def leave_cookies_alone(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """A page's fetch in the background sets no cookie.

    It may leave with the old session while a form is starting a new one, and be answered last.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "X-Live" in request.headers:
            response.cookies.clear()
        return response

    return middleware
