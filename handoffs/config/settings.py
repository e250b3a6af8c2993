import os
from pathlib import Path
from urllib.parse import urlsplit

from handoffs.client.home import ADDRESS_FILE
from handoffs.config import environment, mail, operations, security

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds the templates and static files inside the package; a checkout keeps them beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

HANDOFFS_HOME = environment.home()
HANDOFFS_URL = environment.address("HANDOFFS_URL", "http", "https").rstrip("/")
HANDOFFS_ADDRESS_FILE = HANDOFFS_HOME / ADDRESS_FILE
HANDOFFS_REDIS_URL = environment.address("HANDOFFS_REDIS_URL", "redis", "rediss")
HANDOFFS_LOG_FORMAT = operations.log_format()
HANDOFFS_ACCESS_LOG = operations.access_log()
HANDOFFS_METRICS_TOKEN = operations.metrics_token()

DEBUG = os.environ.get("HANDOFFS_DEBUG") == "1"
SECRET_KEY = environment.secret_key(HANDOFFS_HOME)
ALLOWED_HOSTS = environment.allowed_hosts(HANDOFFS_URL)
DATABASES = {"default": environment.database(HANDOFFS_HOME)}

INSTALLED_APPS = [
    "handoffs",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "handoffs.config.requests.RequestMiddleware",
    "handoffs.config.proxy.ProxyMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "handoffs.config.assets.CompressedAssetsMiddleware",
    "django.middleware.common.CommonMiddleware",
    "handoffs.api.middleware.ApiMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "handoffs.web.middleware.PageMiddleware",
]
ROOT_URLCONF = "handoffs.config.urls"
WSGI_APPLICATION = "handoffs.config.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "OPTIONS": {
            "builtins": [
                "handoffs.web.tags",
                "handoffs.web.text_tags",
                "handoffs.web.stall_tags",
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "handoffs.web.inbox.badge",
                "handoffs.web.oidc.views.context",
                "handoffs.web.outages.banner",
            ],
        },
    }
]

STORAGES = {
    **operations.file_storages(HANDOFFS_HOME),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "handoffs.Person"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "signin"
LOGIN_REDIRECT_URL = "inbox"
LOGOUT_REDIRECT_URL = "signin"

HANDOFFS_OIDC = security.provider()
if HANDOFFS_OIDC:
    INSTALLED_APPS += security.ALLAUTH_APPS
    MIDDLEWARE += security.ALLAUTH_MIDDLEWARE
    SOCIALACCOUNT_PROVIDERS = security.allauth_providers(HANDOFFS_OIDC)
SOCIALACCOUNT_ADAPTER = "handoffs.web.oidc.protocol.Adapter"

SESSION_ENGINE = "handoffs.web.sessions"
# Cookies are shared across ports, and the user's own Django application may be on this host too.
SESSION_COOKIE_NAME = "handoffs_session"
CSRF_COOKIE_NAME = "handoffs_csrf"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
CSRF_TRUSTED_ORIGINS = [HANDOFFS_URL] if HANDOFFS_URL else []
CSRF_FAILURE_VIEW = "handoffs.web.errors.expired_form"
DATA_UPLOAD_MAX_MEMORY_SIZE = 5_000_000
# The form that changes the requirements has five fields for each criterion.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

HANDOFFS_LIMITS = security.limits()
HANDOFFS_TRUSTED_PROXIES = security.trusted_proxies()
if HANDOFFS_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_SSL_HOST = urlsplit(HANDOFFS_URL).netloc
    # Programs on this host call these over plain HTTP, and no redirect can take back a token that has been sent.
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)$", r"^api/"]
    SECURE_HSTS_SECONDS = security.hsts_seconds()
    # HSTS preloading binds a whole domain and takes months to undo, so it is for the domain's owner to ask for.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

_MAIL = mail.mail_server()
HANDOFFS_MAIL = bool(_MAIL.host)
EMAIL_HOST, EMAIL_PORT, EMAIL_USE_TLS, EMAIL_USE_SSL = _MAIL.host, _MAIL.port, _MAIL.starttls, _MAIL.tls
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD, DEFAULT_FROM_EMAIL = _MAIL.user, _MAIL.password, _MAIL.sender

TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"class": "handoffs.config.logs.TextFormatter"},
        "json": {"class": "handoffs.config.logs.JsonFormatter"},
    },
    "filters": {"outages": {"()": "handoffs.reads.outages.OneLineForAnOutage"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": HANDOFFS_LOG_FORMAT, "filters": ["outages"]}
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # Refusals are part of the protocol: only failures are logged.
        "django.request": {"level": "ERROR"},
        "handoffs.access": {"level": "INFO"},
        "handoffs.process": {"level": "INFO"},
    },
}
