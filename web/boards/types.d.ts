// What a family's `renderer.js` exports, and what the page gets from `drawBoard`.

/** An explorer's pose, drawn faintly on the lead's board. */
type Ghost = { branch: string; pose: Pose };
/** Moves that an explorer reports, from the scene where it began. */
type ExplorerPlan = { branch: string; scene: Scene; moves: string[] };
/** One part of a board: where the agent's screenshot has it, and where the page draws it. */
type Region = { seen: Box; drawn: Box };

/**
 * How a person plays: by steering the piece `player`, through the family's handler of gestures and keys, or with
 * controls that the family draws itself.
 */
type Input =
  | { kind: "walk" }
  | { kind: "gestures"; createHandler(context: InputContext): InputHandler }
  | { kind: "custom"; attach(player: Player): Controls };

/** A move in words: what was done, its result, and what it uncovered. */
type MoveDescription = { action: string; outcome: string; finds: string[] };
type Notes<S = Scene> = { element: HTMLElement; show(scene: S): void };

/** What `boards/NAME/renderer.js` exports as `RENDERER`. */
type Renderer = {
  draw(scene: Scene, pictureUrl: PictureUrl): FamilyDrawing;
  /** A preview, in place of the opening board. */
  cover?(scene: Scene, pictureUrl: PictureUrl): SVGSVGElement;
  /** The milliseconds of one move in a playback, and of one that a person plays. */
  pace: number;
  playPace: number;
  /** Of one of an explorer's moves, where the usual haste would hide what it does. */
  explorerPace?: number;
  /** If a run's secret seed changes the opening board: the text before a game, and the button that starts it. */
  startPrompt?: { note: string; action: string };
  /** A caption for a person's unsolved board. */
  remark?(scene: Scene): string;
  /** The move that led to a scene. */
  describeMove?(scene: Scene): MoveDescription | undefined;
  /** A move that has yet to be played on a scene. */
  nameMove?(scene: Scene, move: string): string;
  /** Replaces the ids in a player's text with names. */
  withNames?(scene: Scene, text: string): string;
  /** The engine's reason for refusing a move, in words for a person who plays by clicking. */
  explainRefusal?(scene: Scene, move: string, reason: string): string;
  /** Whether its players must find things out, so that par is for one who already knows. */
  hidesThings?: boolean;
  /** Whether each run has a board of its own, and so a par that only its review knows. */
  secretLayout?: boolean;
  /** Whether a move only gets the player about. With this, games are compared in actions, which leave those out. */
  isMotion?(move: string): boolean;
  /** What a player has found out, in a world that hides things. */
  drawNotes?(): Notes;
  /** For asking a class to guess the next move. */
  quiz?: {
    title?: string;
    instructions?: string;
    /** Whether the move between two scenes costs nothing in the metric that moves are graded in. */
    isFree?(before: Scene, after: Scene): boolean;
    /** Whether a scene is worth a question. Without it, any change of move is. */
    isChoice?(scene: Scene, first: boolean): boolean;
    /** Any free moves, and then the one that counts. */
    formatGuess?(moves: string[], scene: Scene): string;
  };
  /** For the teaching screen, if its searches can skip dead squares. */
  deadSquares?: { legend: string; explanation: string };
};

type FamilyDrawing<S = Scene> = {
  element: SVGSVGElement;
  show(pose: Pose<S>): void;
  /** The lines that moves take from a scene, read from their notation alone. */
  arrows(scene: S, moves: string[]): Point[][];
  input: Input;
  /** The board with any panels around it, for a large view. It fills its parent. */
  framed?(): Element;
  /** Without it, explorers' plans are arrows. */
  showPlans?(plans: ExplorerPlan[]): void;
  /** Without it, each explorer is a token that rides the arrow of its latest move. */
  showGhosts?(ghosts: Ghost[]): void;
  /** The piece of a pose's move as a shadow, for a board on which that piece stands elsewhere. */
  ghostPiece?(pose: Pose<S>): SVGElement | undefined;
  /** What a cursor can point at, besides the grid. */
  regions?: Region[];
  /** How far the moving piece is from the straight line between its ends. */
  detour?(pose: Pose<S>): Point;
  /** On a cursor level, the drag in the screenshot that asks for an ordinary move. */
  dragFor?(scene: S, move: string): Drag;
};
type Drawing = FamilyDrawing & {
  framed(): Element;
  showGhosts(ghosts: Ghost[]): void;
  /** Pale arrows, in place of the last. A class sets their `color`. */
  suggest(scene: Scene, moves: string[], className?: string): void;
  showPlans(plans: ExplorerPlan[]): void;
};
