"""What to call a device, so that its owner can pick it out of a list."""

from django.http import HttpRequest

# Each browser also names those that it descends from, so the first match wins.
SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "CrOS": "Chromebook",
    "Macintosh": "Mac/iPad",  # An iPad's Safari says that it is a Mac's.
    "Windows": "Windows",
    "Linux": "Linux",
}
BROWSERS = {
    "Edg": "Edge",
    "SamsungBrowser": "Samsung",
    "Silk": "Silk",
    "Firefox": "Firefox",
    "FxiOS": "Firefox",
    "Chrome": "Chrome",
    "CriOS": "Chrome",
    "Safari": "Safari",
}


def kind_of(request: HttpRequest) -> str:
    """Such as "iPhone · Safari", or empty."""
    agent = request.headers.get("User-Agent", "")
    found = (
        next((name for word, name in names.items() if word in agent), "")
        for names in (SYSTEMS, BROWSERS)
    )
    return " · ".join(filter(None, found))
