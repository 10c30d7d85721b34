"""What an installation can set, through `ARCADE_*` variables."""

from pathlib import Path
from typing import Annotated, Any

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from sandbox.contract import Choice


def _split(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


Words = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ARCADE_", env_ignore_empty=True, frozen=True)

    data: Annotated[Path, AfterValidator(Path.expanduser)] = user_data_path("agent-puzzle-arcade", appauthor=False)
    database_url: str | None = Field(default=None, repr=False)
    sandbox: Choice = "auto"
    sandbox_image: str | None = None
    sandbox_runtime: str | None = None
    """The engine's name for a container runtime, such as `runsc` for gVisor."""
    allowed_hosts: Words = ()
    """Names that the service answers to, beside the loopback ones."""
    provider_urls: Words = ()
    """The base URLs that a public service's visitors may use, beside the providers' own."""
