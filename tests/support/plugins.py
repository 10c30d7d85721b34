"""Installs a plug-in package into a folder, as pip would. A process with that folder on its path finds it."""

import os
from textwrap import dedent


def install(folder, package, source, **groups):
    """`install(folder, "mine", code, families={"hanoi": "FAMILY"})` registers `mine:FAMILY`. Returns the variables."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{package}.py").write_text(dedent(source))
    (info := folder / f"{package}-1.0.dist-info").mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "".join(
            f"[agent_arcade.{group}]\n" + "".join(f"{name} = {package}:{value}\n" for name, value in points.items())
            for group, points in groups.items()
        )
    )
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}
