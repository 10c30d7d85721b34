"""Finds what web tasks need, and says what to install. It does not import Playwright, which is slow to load."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path

from arcade.settings import Settings

EXTRA_MODULES = ("playwright", "miniwob")
COMMANDS = (
    # The shell starts in less than half the time.
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)
MACOS_PROGRAMS = ("Chromium.app/Contents/MacOS/Chromium", "Google Chrome.app/Contents/MacOS/Google Chrome")
WINDOWS_PROGRAMS = ("Chromium/Application/chrome.exe", "Google/Chrome/Application/chrome.exe")

_INSTALL_EXTRA = 'the extra "web" (in a clone of the arcade: pip install -e ".[web]")'
_INSTALL_CHROMIUM = "Chromium or Chrome (on Debian: apt install chromium-headless-shell)"


def find_chromium(settings: Settings) -> str | None:
    candidates = [settings.chromium] if settings.chromium else [*COMMANDS, *_usual_places()]
    return next(filter(None, map(shutil.which, candidates)), None)


def chromium_problem(settings: Settings) -> str | None:
    """One sentence on why web tasks cannot run. Visitors see it, so it names no path."""
    missing = [] if all(map(find_spec, EXTRA_MODULES)) else [_INSTALL_EXTRA]
    if not find_chromium(settings):
        if settings.chromium and not missing:
            return "ARCADE_CHROMIUM names no program, so set it to the path of Chromium or Chrome, or unset it."
        missing.append(_INSTALL_CHROMIUM)
    return f"To play web tasks, install {' and '.join(missing)}." if missing else None


def _usual_places() -> list[str]:
    macos = ("/Applications", Path(os.environ.get("HOME", "/"), "Applications"))
    windows = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
    return [
        *(str(Path(folder, program)) for folder in macos for program in MACOS_PROGRAMS),
        *(str(Path(folder, program)) for folder in windows for program in WINDOWS_PROGRAMS),
    ]
