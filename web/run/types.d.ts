// What the modules that show a run share.

type Timeline = import("./timeline.js").Timeline;
type Playback = import("./playback.js").Playback;
/** An event with its place in the playback, in milliseconds. */
type TimedEvent<E = RunEvent> = { event: E; time: number; length: number };
/** A board as it is from `time` on. `move` led to it, and is null at a start, a rewind or a missed drag. */
type Frame<S = Scene> = {
  scene: S;
  time: number;
  length: number;
  move: string | null;
  by?: Mover;
  /** Moves since the start or the last rewind. */
  sinceRewind: number;
  /** Moves from before the last rewind that it did not undo. */
  beforeRewind?: number;
  /** Moves on this branch so far, undone or not. */
  played?: number;
  /** The moves that lead here, in the metric that games are compared in. */
  counted?: number;
  solved: boolean;
  drag?: Drag | null;
};
/** A board in motion: `progress`, from 0 to 1, of the way into `frames[index]`. */
type Pose<S = Scene> = { frames: Frame<S>[]; index: number; progress: number };
type Branch = {
  id: string;
  timedEvents: TimedEvent[];
  frames: Frame[];
  /** The frames that a rewind can name, by revision. */
  revisions: Frame[];
  question: string;
  /** The parent's event count when this branch was sent. Explorers sent together share it. */
  group: number;
  report?: TimedEvent<BranchReported>;
  adoptedAt?: number;
};
/** Events that read as one item of the journal: a batch of moves, a helper and its output, a call and its reply. */
type Entry = { time: number; branch: string; timedEvents: TimedEvent[] };
