"""The provider keys of the command's environment."""

import os
from collections.abc import Mapping
from functools import cache

from pydantic import SecretStr

from arcade.providers.credentials import keys_from_environment
from arcade.providers.registry import PROVIDERS, WORKSPACE_VARIABLE, ProviderName


@cache
def host_keys() -> Mapping[ProviderName, SecretStr]:
    """The first call, at start-up, also clears the providers' variables, so that no child process inherits a secret."""
    keys = keys_from_environment()
    for spec in PROVIDERS.values():
        for name in list(os.environ):
            read_by_sdk = spec.sdk_variable_prefix and name.startswith(spec.sdk_variable_prefix)
            # The workspace id is no secret, and the options read it later.
            if name == spec.key_variable or (read_by_sdk and name != WORKSPACE_VARIABLE):
                del os.environ[name]
    return keys
