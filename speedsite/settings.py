"""All settings, read from the environment. docs/settings.md lists the variables."""

from pathlib import Path

import environ

env = environ.Env()
PACKAGE_DIR = Path(__file__).resolve().parent
DATA_DIR = Path(env.str("SPEED_DATA_DIR", "/tmp/speed-data"))
DATA_DIR.mkdir(parents=True, exist_ok=True)
SECRET_KEY = "to-be-generated"
DEBUG = False
ALLOWED_HOSTS = ["*"]

REDIS_URL = env.str("REDIS_URL", "")
SPEED_COUNTDOWN_MS = env.int("SPEED_COUNTDOWN_MS", 3000)
SPEED_INTERMISSION_MS = env.int("SPEED_INTERMISSION_MS", 4000)
SPEED_AWAY_MS = env.int("SPEED_AWAY_MS", 60_000)
SPEED_STALL_MS = env.int("SPEED_STALL_MS", 30_000)
SPEED_IDLE_MS = env.int("SPEED_IDLE_MS", 600_000)
SPEED_RATE_LIMITS = True
SPEED_PUBLIC_URL = env.str("SPEED_PUBLIC_URL", "")

INSTALLED_APPS = [
    "speedsite",
    "lobby",
    "games",
    "daphne",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "allauth",
    "allauth.account",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

ROOT_URLCONF = "speedsite.urls"
ASGI_APPLICATION = "speedsite.asgi.application"

# A wheel carries the templates inside the package; a checkout has them beside it.
_packaged_templates = PACKAGE_DIR / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [
            _packaged_templates if _packaged_templates.is_dir() else PACKAGE_DIR.parent / "templates"
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "speed.sqlite3",
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "init_command": "PRAGMA journal_mode=WAL"},
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHANNEL_LAYERS = {
    "default": (
        {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}}
        if REDIS_URL
        else {"BACKEND": "channels.layers.InMemoryChannelLayer"}
    )
}

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
SERVESTATIC_USE_FINDERS = True

TIME_ZONE = "UTC"
USE_I18N = False

# Accounts

AUTH_USER_MODEL = "lobby.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_REDIRECT_URL = "lobby"
# A guest has nothing but the session cookie to come back with.
SESSION_COOKIE_AGE = 365 * 24 * 3600
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_UNIQUE_EMAIL = False
