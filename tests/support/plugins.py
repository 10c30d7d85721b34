"""Installs a plug-in package into a folder, as pip would. A process with that folder on its path finds it."""

import os
from textwrap import dedent


def install(folder, package, source, **groups):
    """`install(folder, "mine", code, families={"hanoi": "FAMILY"})` registers `mine:FAMILY`. Returns the variables."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{package}.py").write_text(dedent(source))
    points = {
        f"agent_arcade.{group}": {name: f"{package}:{value}" for name, value in names.items()}
        for group, names in groups.items()
    }
    write_metadata(folder, package, "1.0", points)
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}


def write_metadata(folder, package, version, entry_points):
    (info := folder / f"{package.replace('-', '_')}-{version}.dist-info").mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: {version}\n")
    groups = (
        f"[{group}]\n" + "".join(f"{name} = {value}\n" for name, value in points.items())
        for group, points in entry_points.items()
    )
    (info / "entry_points.txt").write_text("".join(groups))
