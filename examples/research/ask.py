"""Plays suite.toml against a scripted model, with no key, and answers its question."""

import subprocess
import sys
import textwrap
from pathlib import Path

from scripted_model import serving

import arcade

SUITE = Path(__file__).with_name("suite.toml")
SCRIPTED = (
    "The models here are scripts, with made-up prices. The results show the method, and nothing about real models."
)
QUESTIONS = {
    "Do explorers on a cheaper model earn their cost, against none?": {"cheap-explorers", "solo"},
    "And against explorers on the lead's model?": {"cheap-explorers", "same-explorers"},
    "Does my prompt beat the default?": {"my-prompt", "solo"},
}


def command(*arguments: str) -> None:
    print(f"\n$ arcade {' '.join(arguments)}", flush=True)
    if status := subprocess.run([sys.executable, "-m", "arcade", *arguments]).returncode:
        sys.exit(status)


print(SCRIPTED)
with serving() as address:
    command("bench", str(SUITE), "--base-url", address)
    sweep = arcade.sweep(SUITE, base_urls={"compatible": address})  # It has finished, so this only reads it.
command("review", sweep.id)

names = {entry.id: entry.variant for entry in sweep.results.entries}
for question, pair in QUESTIONS.items():
    for comparison in sweep.results.comparisons:
        if {names[comparison.first], names[comparison.second]} == pair:
            print(
                f"\n{question}\n{textwrap.fill(comparison.sentence, 100, initial_indent='  ', subsequent_indent='  ')}"
            )
print(f"\n{SCRIPTED}\nFor the rows: arcade export {sweep.id} --format tables")
print(f"For the page: arcade serve, and open /sweeps/{sweep.id}")
