"""The provider keys of the command's environment."""

import os
from functools import cache

from arcade.providers.credentials import Keys, environment_without_keys, keys_from_environment


@cache
def host_keys() -> Keys:
    """The first call, at start-up, also clears the providers' variables, so that no child process inherits a secret."""
    keys = keys_from_environment()
    for name in os.environ.keys() - environment_without_keys().keys():
        del os.environ[name]
    return keys
