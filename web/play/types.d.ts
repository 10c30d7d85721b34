// What the parts of playing by hand share. Only the type checker reads this file.

type Player = {
  scene(): Scene;
  /**
   * Ordinary moves, with spaces between them. `carried` says that the piece was already shown at its end.
   * It stays there until a promise, if one is returned, has settled.
   */
  play(moves: string, carried?: boolean): unknown;
};
/** What a kind of grip works with. */
type Bench = Player & { layer: SVGElement; say(text: string): void };
/** A press of the mouse or a finger, in board units. `slack` is how many of them make a fingertip. */
type Gesture = { from: Point; to: Point; slack: number; dragged: boolean };
/** Turns input into moves, for one kind of grip. */
type Hand = {
  /** Each way to play: what to press, and what it does. */
  hints: [keys: string, does: string][];
  /** On-screen controls. `pad` holds the four arrows. */
  panel(pad: (centre?: Child) => HTMLElement): Child;
  step(step: string): void;
  /** Says whether the key meant anything. */
  key(key: string): boolean;
  press?(gesture: Gesture): void;
  drag(gesture: Gesture): void;
  lift(gesture: Gesture): void;
  /** Lets go of what is held, without a move. */
  drop?(): void;
  /** Plays a move that is under way. */
  finish?(): void;
  refresh?(): void;
};
