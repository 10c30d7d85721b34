"""`arcade memory`."""

from typing import TYPE_CHECKING, Annotated

import typer

from arcade.cli.host_keys import host_keys
from arcade.cli.render.console import AsJson, out, plain, print_json, print_records
from arcade.cli.render.table import print_table
from arcade.cli.stored import with_store
from arcade.errors import BadInput, NotFound
from arcade.journal.memory import MAX_ENTRY, MemoryEntry, one_line
from arcade.providers.redaction import holds_part_of

if TYPE_CHECKING:
    from arcade.storage.store import Store

HEADINGS = {"lesson": "Lessons", "note": "Notes on runs"}


def memory(
    name: Annotated[str | None, typer.Argument(help="As given to --remember. Without it, list the memories.")] = None,
    add: Annotated[str | None, typer.Option(metavar="TEXT", help="Add a lesson of your own.")] = None,
    edit: Annotated[tuple[str, str] | None, typer.Option(metavar="ID TEXT", help="Change an entry's text.")] = None,
    delete: Annotated[str | None, typer.Option(metavar="ID", help="Delete an entry.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Delete every entry. Journals keep their copies.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the memories that --remember keeps, or show, edit or clear one.

    Whatever a memory holds will be in the journal of each run that recalls it.
    """
    from arcade.quotas import OPERATOR
    from arcade.runs.recall import Memory, memory_id
    from arcade.storage import memories

    changes = sum(one is not None for one in (add, edit, delete)) + clear
    if changes > 1 or (changes and name is None):
        raise BadInput("Give the memory's name, and one of --add, --edit, --delete and --clear.")
    if name is None:
        return _print_list(as_json=as_json)
    named = memory_id(name, OPERATOR)

    async def changed(store: "Store") -> tuple[MemoryEntry, ...]:
        if add is not None:
            lesson = MemoryEntry(kind="lesson", text=_checked(add), edited=True)
            return await memories.add_entries(store, named, None, [lesson])
        if edit is not None:
            return await memories.replace_entry(store, named, None, edit[0], _checked(edit[1]))
        if delete is not None:
            return await memories.replace_entry(store, named, None, delete, None)
        if not (entries := await memories.read_memory(store, named)):
            raise NotFound(f"There is no memory named {name}. List them with: arcade memory")
        return () if clear and await memories.clear_memory(store, named) else entries

    found = Memory.of(name, with_store(changed))
    if as_json:
        return print_json(found.model_dump(mode="json"))
    for kind, heading in HEADINGS.items():
        if entries := [entry for entry in found.entries if entry.kind == kind]:
            out.print(plain(heading, "bold"))
        for entry in entries:
            source = ", ".join(filter(None, [entry.level, "by its owner" if entry.edited else None]))
            out.print(plain(f"{entry.id}  ", "dim") + plain(entry.text) + plain(f" ({source})", "dim"), soft_wrap=True)
    if not found.entries:
        out.print(f"The memory {name} is now empty.")
    return None


def _checked(text: str) -> str:
    if not 0 < len(line := one_line(text)) <= MAX_ENTRY:
        raise BadInput(f"An entry has 1 to {MAX_ENTRY} characters.")
    if any(holds_part_of(line, key.get_secret_value()) for key in host_keys().values()):
        raise BadInput("That text holds a key, and what a run recalls is public. Nothing was saved.")
    return line


def _print_list(*, as_json: bool) -> None:
    from arcade.storage.memories import MemorySummary, list_memories

    found = with_store(lambda store: list_memories(store, ""))
    if as_json:
        print_records(MemorySummary, found, "json")
    elif found:
        rows = ([one.name, str(one.lessons), str(one.notes), f"{one.updated_at:%Y-%m-%d %H:%M}"] for one in found)
        print_table(["Memory", "Lessons", "Notes", "Changed (UTC)"], rows)
    else:
        out.print("No memories yet. Start one with: arcade run LEVEL --agent MODEL --remember NAME", soft_wrap=True)
