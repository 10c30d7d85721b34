// What the parts of playing by hand share.

type Player = {
  scene(): Scene;
  /**
   * Ordinary moves. `carried` says that the piece was already shown at its end.
   * It stays there until a promise, if one is returned, has settled.
   */
  play(moves: string[], carried?: boolean): unknown;
  /** The board as an agent reads it. */
  read?(): Promise<string>;
};
/** Call `refresh` when the scene has changed by other means, and `finish` to play a move that is still being entered. */
type Controls = { element: HTMLElement; refresh(): void; finish(): void; release(): void };
/** What an input handler is given. */
type InputContext = Pick<Player, "play"> & { scene(): PieceScene; layer: SVGElement; say(text: string): void };
/** A press of the mouse or a finger, in board units. `slack` is how many of them make a fingertip. */
type Gesture = { from: Point; to: Point; slack: number; dragged: boolean };
/** Turns gestures and keys into moves. */
type InputHandler = {
  /** Each way to play: what to press, and what it does. */
  hints: [keys: string, does: string][];
  /** On-screen controls. `pad` holds the four arrows. */
  panel(pad: (centre?: Child) => HTMLElement): Child;
  step(step: string): void;
  /** Besides the arrow keys, which `step`. */
  keys: import("../lib/keyboard.js").Keys;
  press?(gesture: Gesture): void;
  drag(gesture: Gesture): void;
  lift(gesture: Gesture): void;
  /** Lets go of what is held, without a move. */
  drop?(): void;
  /** Plays a move that is under way. */
  finish?(): void;
  refresh?(): void;
};

/** Where a game begins. It has no run until the first move, so that opening a level stores nothing. */
type GameStart = {
  level: { id: string; title: string; par?: Pars };
  scene: Scene;
  pictureUrl: PictureUrl;
  /** The run that it takes over, and the moves that lead here from the level's start. */
  parent?: string;
  inherited: number;
  startsSolved?: boolean;
  /** Says so if the board that was taken over is lost. */
  warning?: HTMLElement;
  run?: string;
  events?: RunEvent[];
  begin(): Promise<string>;
};
type Position = { frame: Frame; revision: number; previous?: Position };
type Command = {
  kind: "play" | "undo" | "restart" | "give_up" | "sync" | "agent_call";
  moves?: string[];
  carried?: boolean;
  /** An agent's whole turn, or a reading of the board. It never fails. */
  turn?(): Promise<unknown>;
  /** How often another client had changed the board when this was queued. */
  seen: number;
  done(): void;
};
type GameListener = {
  changed(carried: boolean): void;
  /** The journal has grown, whether or not the board has changed. */
  onEvents(): void;
  /** Settles when the board has stopped moving. */
  settled(): Promise<void>;
  refused(move: string, reason: string): void;
  failed(error: unknown): void;
  dragFor: Drawing["dragFor"];
};
/** A row of the standings. `moves` count from the level's start, in the level's metric, and `inherited` of them were someone else's. */
type StandingRow = {
  name: string;
  note: string;
  moves: number;
  inherited?: number;
  kind: "you" | "agent" | "par";
  solved: boolean;
  href?: string;
  inPlay?: boolean;
};
