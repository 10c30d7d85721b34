"""The provider keys of the command's environment."""

import os
from collections.abc import Mapping
from functools import cache

from pydantic import SecretStr

from arcade.providers.credentials import environment_without_keys, keys_from_environment
from arcade.providers.registry import ProviderName


@cache
def host_keys() -> Mapping[ProviderName, SecretStr]:
    """The first call, at start-up, also clears the providers' variables, so that no child process inherits a secret."""
    keys = keys_from_environment()
    for name in os.environ.keys() - environment_without_keys().keys():
        del os.environ[name]
    return keys
