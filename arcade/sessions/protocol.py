"""`Session`: all that the engine knows of a board, whether pure rules or a running program are behind it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from arcade.time_slices import yield_if_due
from puzzles.core.blobs import Picture
from puzzles.core.family import Strategy
from puzzles.core.world import HelperInput, IllegalMove, Move, Observation, ObservationKind, Played, Refusal, Scene


@dataclass(frozen=True, kw_only=True)
class SessionSpec:
    """What is the same for a session and all its snapshots. None of it is hidden from players."""

    title: str
    rules: str
    helper_guide: str
    """The keys of a helper's `board`, for a player."""
    observation: ObservationKind
    offers_text: bool
    """Whether the level could also be observed as text alone."""
    by_cursor: bool
    """Whether moves are drags on a screenshot."""
    scene_pictures: tuple[Picture, ...] = ()
    """The pictures that scenes name by hash."""
    strategies: Callable[[], Sequence[Strategy]] = tuple
    """The planner's searches, best first."""
    gives_lessons: bool = False
    checked: bool = True
    """Whether anything can tell that the goal is met. If not, a player can only claim it."""

    @property
    def needs_vision(self) -> bool:
        return self.observation != "text"


class Step(NamedTuple):
    """The result of a legal move."""

    move: Move
    """As the journal records it: for a drag, the ordinary move that it made."""
    narration: str = ""
    """What happened, where the board does not show it."""
    patch: Scene | None = None
    """What it changed in the scene, if the session can tell without building that."""
    pictures: tuple[Picture, ...] = ()
    """Those that the new scene names, beyond `scene_pictures`."""


class Session(ABC):
    """One board and its history.

    The coroutines may take real time and may be cancelled, and no two run at once. One that is cancelled or fails
    changes no property and leaves no snapshot open. The properties never wait, and stay readable after `close`.
    """

    spec: SessionSpec

    @property
    @abstractmethod
    def revision(self) -> int:
        """Counts the moves and rewinds since the session began."""

    @property
    @abstractmethod
    def moves(self) -> Sequence[Move]:
        """Those that lead from revision 0 to this board."""

    @property
    @abstractmethod
    def solved(self) -> bool: ...

    @property
    @abstractmethod
    def scene(self) -> Scene: ...

    @abstractmethod
    def parse(self, text: str) -> Sequence[Move]:
        """Split a player's text into one or more moves, or raise `IllegalMove`, which counts as a refused move."""

    @abstractmethod
    def format_moves(self, moves: Sequence[Move]) -> str:
        """Write moves as text that `parse` reads back."""

    @abstractmethod
    async def step(self, move: Move) -> Step:
        """Play one move, or raise `IllegalMove`."""

    @abstractmethod
    async def rewind(self, revision: int) -> None:
        """Make a new revision whose board is that of an earlier one."""

    @abstractmethod
    async def observe(self, since: int | None = None) -> Observation:
        """It may leave out what a player knows who was shown the revision `since`."""

    @abstractmethod
    async def helper_input(self) -> HelperInput: ...

    @abstractmethod
    async def snapshot(self) -> Self:
        """An independent session that begins on this board. The caller must close it."""

    @abstractmethod
    async def close(self) -> None:
        """Release what the session holds. It is called exactly once."""

    # A kind of session may leave the rest as they are.

    @property
    def memory_bytes(self) -> int:
        """An estimate for its history, without what it shares with its snapshots."""
        return 0

    @property
    def lost(self) -> str | None:
        """Why the game is over unsolved, where a checker's verdict is final."""
        return None

    @property
    def scene_hash(self) -> str | None:
        """For the journal, where no replay can check the scene."""
        return None

    @property
    def unfinished_move(self) -> str | None:
        """The narration of a move that was cut short, and may have had real effects."""
        return None

    def take_differences(self) -> Sequence[str]:
        """A message for each time since the last call that it was rebuilt, and did not come out the same."""
        return ()

    async def release(self) -> None:  # noqa: B027
        """Give up what it can get again when it is next used."""

    def lessons(self) -> Sequence[str]:
        """Reminders of the player's refused and repeated moves."""
        return ()

    async def deadlock(self) -> str | None:
        """Why the board cannot be solved, if a player could see that without a search."""
        return None

    def search_job(self, strategy: Strategy) -> Callable[[], str]:
        """The strategy's `world_search` from this board, as a job for a worker process. It is for the planner alone."""
        raise NotImplementedError("This kind of session has no rules that a worker could search.")

    def solutions(self) -> Sequence[Sequence[Move]]:
        """Each sequence of moves that has solved the board, earliest first, even if it was rewound."""
        return [self.moves] if self.solved else []

    async def moves_shared_with(self, other: Self) -> int:
        """How many of its `moves` lead to the board that `other` has now, or 0 if none do."""
        return 0

    def can_be_played_on(self, other: Self) -> bool:
        """Whether a move from its first board means the same on the board that `other` has now."""
        return True


async def play_moves(
    session: Session,
    text: str,
    before_step: Callable[[int, int], None] | None = None,
    on_step: Callable[[Move, Step], None] | None = None,
) -> Played:
    """Play moves until one is refused or the game is over. Nothing waits between a step and either callback.

    `before_step` gets the numbers of moves played and requested, and may raise to end the batch.
    """
    try:
        moves = tuple(session.parse(text))
    except IllegalMove as illegal:
        return Played((), 0, Refusal(text, str(illegal)))
    for count, move in enumerate(moves):
        if session.solved or session.lost:
            return Played(moves[:count], len(moves), None)
        if count:
            await yield_if_due()
        if before_step:
            before_step(count, len(moves))
        try:
            step = await session.step(move)
        except IllegalMove as illegal:
            return Played(moves[:count], len(moves), Refusal(move, str(illegal)))
        if on_step:
            on_step(move, step)
    return Played(moves, len(moves), None)
