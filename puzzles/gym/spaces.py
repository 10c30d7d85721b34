"""A space for any text. Gymnasium's `Text` allows only listed characters, and reads its shared memory only once."""

import multiprocessing
import string
from collections.abc import Sequence
from typing import Any

from gymnasium.spaces import Text
from gymnasium.vector.utils import create_shared_memory, read_from_shared_memory, write_to_shared_memory

BYTES_PER_CHARACTER, HEADER_BYTES = 4, 4
"""A slot of shared memory has the length of its text, and then the text in UTF-8."""


class UnicodeText(Text):
    """Any string up to a length. A sample is one of `samples`, or without them, a short run of ASCII."""

    def __init__(self, max_length: int, samples: Sequence[str] = ()) -> None:
        super().__init__(max_length, min_length=0, charset=string.printable)
        self.samples = tuple(samples)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self.max_length

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        if mask is not None or probability is not None:
            return super().sample(mask, probability)
        if self.samples:
            return self.samples[self.np_random.integers(len(self.samples))]
        return super().sample((min(self.max_length, 8), None))

    def __repr__(self) -> str:
        return f"UnicodeText({self.max_length})"


class SharedTexts(Sequence[str]):
    """The texts that are in shared memory now. `AsyncVectorEnv` keeps one, and returns a deep copy for each step."""

    def __init__(self, space: UnicodeText, memory: Any) -> None:
        size, view = _slot_bytes(space), memoryview(memory).cast("B")
        self._slots = [view[at : at + size] for at in range(0, len(view), size)]

    def __len__(self) -> int:
        return len(self._slots)

    def __getitem__(self, index: Any) -> Any:
        return (
            tuple(map(_read_slot, self._slots[index])) if isinstance(index, slice) else _read_slot(self._slots[index])
        )

    def __deepcopy__(self, _memo: dict[int, Any]) -> tuple[str, ...]:
        return tuple(self)


def _slot_bytes(space: UnicodeText) -> int:
    return HEADER_BYTES + BYTES_PER_CHARACTER * space.max_length


def _read_slot(slot: memoryview) -> str:
    end = HEADER_BYTES + int.from_bytes(slot[:HEADER_BYTES])
    return str(slot[HEADER_BYTES:end], "utf-8", "surrogatepass")


@create_shared_memory.register(UnicodeText)
def _create(space: UnicodeText, n: int = 1, ctx: Any = multiprocessing) -> Any:
    return ctx.RawArray("B", n * _slot_bytes(space))


@read_from_shared_memory.register(UnicodeText)
def _read(space: UnicodeText, shared_memory: Any, n: int = 1) -> Any:
    return SharedTexts(space, shared_memory)


@write_to_shared_memory.register(UnicodeText)
def _write(space: UnicodeText, index: int, value: str, shared_memory: Any) -> None:
    if value not in space:
        raise ValueError(f"A text of {len(value):,} characters does not fit in {space}. Set shared_memory=False.")
    data, at = value.encode("utf-8", "surrogatepass"), index * _slot_bytes(space)
    slot = len(data).to_bytes(HEADER_BYTES) + data
    memoryview(shared_memory).cast("B")[at : at + len(slot)] = slot
