"""What can be checked of the Compose file and the blueprint without their hosts."""

from pathlib import Path

import yaml

from arcade.settings import Settings

DEPLOY = Path(__file__).parents[2] / "deploy"
COMPOSE, BLUEPRINT = (yaml.safe_load((DEPLOY / name).read_text()) for name in ("compose.yaml", "render.yaml"))


def test_every_variable_is_a_setting():
    given = [
        *COMPOSE["services"]["arcade"]["environment"],
        *(one["key"] for one in BLUEPRINT["services"][0]["envVars"]),
    ]
    known = {f"ARCADE_{name.upper()}" for name in Settings.model_fields}
    assert set(given) - known == {"PGPASSWORD", "DOCKER_HOST"}


def test_only_the_proxy_has_a_port_or_a_file_of_the_host_and_the_engine_reaches_nothing():
    services = dict(COMPOSE["services"])
    assert not any("docker" in mount for mount in services.pop("proxy")["volumes"])
    for service in services.values():
        assert "ports" not in service
        assert {mount.partition(":")[0] for mount in service["volumes"]} <= set(COMPOSE["volumes"])
    engine = services.pop("engine")
    assert not any(set(engine["networks"]) & set(other["networks"]) for other in services.values())
