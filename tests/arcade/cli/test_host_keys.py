import json
import os
import subprocess
import sys

AFTER_A_COMMAND = """
import atexit, json, os
from arcade.cli import main
from arcade.cli.host_keys import host_keys

keys = lambda: {name: key.get_secret_value() for name, key in host_keys().items()}
atexit.register(lambda: print(json.dumps([list(os.environ), keys()])))
main()
"""


def test_every_command_takes_the_providers_secrets_out_of_its_environment():
    secrets = {
        "ANTHROPIC_API_KEY": "a",
        "ANTHROPIC_AUTH_TOKEN": "t",
        "OPENAI_ADMIN_KEY": "o",
        "ARCADE_COMPATIBLE_KEY": "c",
    }
    environment = os.environ | secrets | {"ANTHROPIC_WORKSPACE_ID": "wrkspc_1"}

    printed = subprocess.check_output([sys.executable, "-c", AFTER_A_COMMAND, "--version"], env=environment, text=True)

    variables, keys = json.loads(printed.splitlines()[-1])
    assert not secrets.keys() & variables
    assert "ANTHROPIC_WORKSPACE_ID" in variables
    assert keys == {"anthropic": "a", "compatible": "c"}
