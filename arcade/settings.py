"""What an installation can set, through `ARCADE_*` variables."""

import math
import os
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, IPvAnyNetwork, NonNegativeInt, PositiveFloat, SecretStr
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from sandbox.protocol import Choice


def _split(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _bare_hosts(hosts: tuple[str, ...]) -> tuple[str, ...]:
    if any("/" in host for host in hosts):
        raise ValueError("give bare host names, such as arcade.example, with no scheme or path")
    return hosts


Words = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]


class Retention(NamedTuple):
    """How long unlisted and published things are stored. None is indefinitely."""

    days: float | None = None
    published_days: float | None = None


PUBLIC_RETENTION_DAYS, PUBLIC_PUBLISHED_RETENTION_DAYS = 30, 365


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="ARCADE_", env_ignore_empty=True, frozen=True, use_attribute_docstrings=True
    )

    data: Annotated[Path, AfterValidator(Path.expanduser)] = user_data_path("agent-puzzle-arcade", appauthor=False)
    """The folder that holds the database. By default it is in the platform's user data folder."""
    database_url: str | None = Field(default=None, repr=False)
    """A SQLite or PostgreSQL URL, in place of `arcade.db` in that folder. `postgres://` and libpq options such as
    `?sslmode=require` work. Write an `@` in a password as `%40`."""
    sandbox: Choice = "auto"
    """Where helpers run. `auto` uses Docker if an engine answers at startup, and otherwise WebAssembly."""
    sandbox_image: str | None = None
    """A Docker image for helpers, which the engine must already have. It needs only `python3`, 3.8 or newer."""
    sandbox_runtime: str | None = None
    """A container runtime that the Docker engine has registered, such as gVisor's `runsc`."""
    chromium: str | None = None
    """The Chromium or Chrome that plays web tasks, as a path or a command. By default it is looked for on `PATH`."""
    allowed_hosts: Annotated[Words, AfterValidator(_bare_hosts)] = ()
    """Host names that the service answers to, in addition to the loopback ones."""
    provider_urls: Words = ()
    """Base URLs that a public service's visitors, and suites, may use in addition to the providers' own."""
    trusted_proxies: Annotated[tuple[IPvAnyNetwork, ...], NoDecode, BeforeValidator(_split)] = ()
    """Addresses or networks whose `X-Forwarded-For` is believed. Otherwise everyone behind a proxy is one visitor."""
    cdn_hops: NonNegativeInt = 0
    """How many more addresses to skip from the end of `X-Forwarded-For`, after the trusted proxies'. It is 1 where
    every request must pass through a CDN, as on Render. Set too high, it lets visitors choose their addresses."""
    metrics_token: SecretStr | None = None
    """The bearer token for `/metrics`. Without one, a public service does not offer that route."""
    retention_days: PositiveFloat | None = None
    """How long an unlisted run or upload is stored, from its start or import, or `inf` for indefinitely. If it is not
    set, a public service stores its visitors' for 30 days, and all others are stored indefinitely."""
    published_retention_days: PositiveFloat | None = None
    """The same for a published one. A public service's default is 365 days, or the time above if that is longer."""
    unwatched_seconds: PositiveFloat = 120
    """How long a model's run continues on a public service when nobody is watching it."""
    silence_seconds: PositiveFloat = 120
    """How long a provider may send nothing before its call is dropped and retried."""

    # A public service's limits, in the units of `arcade.quotas.RULES`. One address may be a class of thirty.
    visitor_connections: NonNegativeInt = 2_000
    total_connections: NonNegativeInt = 16_000
    visitor_requests: NonNegativeInt = 12_000
    total_requests: NonNegativeInt = 60_000
    visitor_starts: NonNegativeInt = 1_500
    total_starts: NonNegativeInt = 15_000
    visitor_runs: NonNegativeInt = 120
    total_runs: NonNegativeInt = 250
    visitor_memory_mb: NonNegativeInt = 100
    total_memory_mb: NonNegativeInt = 600
    visitor_moves: NonNegativeInt = 100_000
    visitor_browsers: NonNegativeInt = 4
    total_browsers: NonNegativeInt = 8
    visitor_browser_seconds: NonNegativeInt = 600
    total_browser_seconds: NonNegativeInt = 2_400
    visitor_streams: NonNegativeInt = 120
    total_streams: NonNegativeInt = 8_000
    visitor_helpers: NonNegativeInt = 480
    total_helpers: NonNegativeInt = 1_000
    visitor_helper_seconds: NonNegativeInt = 600
    total_helper_seconds: NonNegativeInt = 3_000
    visitor_searches: NonNegativeInt = 120
    total_searches: NonNegativeInt = 400
    visitor_search_seconds: NonNegativeInt = 600
    total_search_seconds: NonNegativeInt = 2_400
    visitor_upload_mb: NonNegativeInt = 150
    total_upload_mb: NonNegativeInt = 300
    visitor_download_mb: NonNegativeInt = 200
    total_download_mb: NonNegativeInt = 2_000
    visitor_storage_mb: NonNegativeInt = 500
    total_storage_mb: NonNegativeInt = 5_000

    def retention(self, *, public: bool) -> Retention:
        """For the visitors of a public service, or else for what the operator and earlier releases stored."""
        days, published_days = self.retention_days, self.published_retention_days
        if public:
            days = days or PUBLIC_RETENTION_DAYS
            published_days = published_days or max(days, PUBLIC_PUBLISHED_RETENTION_DAYS)
        return Retention(*(None if period == math.inf else period for period in (days, published_days)))


def stray_variables() -> list[str]:
    """A sentence for each `ARCADE_*` variable that looks like a setting, and is none."""
    known = [name.upper() for name in (*Settings.model_fields, "compatible_key")]
    given = [name.removeprefix("ARCADE_") for name in os.environ if name.startswith("ARCADE_")]
    return [
        f"ARCADE_{name} is no setting, and does nothing. Did you mean ARCADE_{close[0]}?"
        for name in given
        if name not in known and (close := get_close_matches(name, known, n=1, cutoff=0.7))
    ]
