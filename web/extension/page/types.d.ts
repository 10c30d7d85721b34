// The script that reads a page and plans actions on it. The extension and the web tasks both run it, in an isolated
// world, and send the input that it plans through the DevTools protocol.
//
// A host joins the files that scripts.json lists, in order, and evaluates them once in each document:
// `(() => { "use strict"; if (globalThis.arcadePage) return; FILES })()`.

/** A reference from the tree, or a point in pixels of the screenshot. */
type PageTarget = { ref: string } | { x: number; y: number };

/** As `arcade/live/browser/actions.py` reads it. The host carries out `wait`, `go`, `back` and `call` itself. */
type PageAction = {
  kind:
    | "click"
    | "double_click"
    | "hover"
    | "type"
    | "press"
    | "select"
    | "scroll"
    | "drag"
    | "wait"
    | "go"
    | "back"
    | "call";
  targets: PageTarget[];
  /** What to type, the keys, the direction, the address, or the name of a WebMCP tool. */
  text?: string;
  options?: string[];
  pixels?: number;
  seconds?: number;
  input?: object;
  /** The player has no tree. So it may use no reference, and a refusal names nothing on the page. */
  byPicture?: boolean;
};

type PageOptions = {
  /** Pixels of the screenshot for each CSS pixel. Every point and box that is given or returned is in the former. */
  scale: number;
  /** Whether password and card fields are masked, and closed to typing. */
  masks: boolean;
  /** The values of earlier documents' secret fields, which are masked here too. */
  secrets?: string[];
};

/** x, y, width and height. */
type PageBox = [number, number, number, number];

/** One line of the tree. */
type PageNode = {
  depth: number;
  role: string;
  name: string;
  ref?: string;
  value?: string;
  states?: string[];
  /** The part that is in view, if any is. */
  box?: PageBox;
};

type PageReading = {
  title: string;
  address: string;
  nodes: PageNode[];
  /** How many nodes were left out, since the page has too many. */
  omitted: number;
  /** What the host must paint over in a screenshot. */
  masked: PageBox[];
  /** The directions in which the page itself can scroll. */
  scrolls: string[];
  /** The `firstRef` for the next document. */
  nextRef: number;
};

/**
 * A command of the DevTools protocol's Input domain, or `await arcadePage[call](argument)`. A host takes each step
 * after the one before has been answered, and only the steps of the latest plan.
 */
type PageStep = { method: string; params: object } | { call: string; argument: object };

type PagePlan =
  | { refusal: string }
  | {
      /** For approval, as in: Click the button "Submit". */
      request: string;
      /** The same, once it is done. */
      narration: string;
      path: [number, number][];
      steps: PageStep[];
    };

/** `globalThis.arcadePage`. */
type PageScript = {
  /** `firstRef` lets a new document go on from the numbers of the last, so that an old reference names nothing. */
  configure(options: PageOptions & { firstRef?: number }): void;
  read(): PageReading;
  /** It may scroll the target into view, unless it refuses. It changes nothing else. */
  plan(action: PageAction): PagePlan;
  /** For a plan that will not be carried out. */
  undoScrolling(): void;
  /** What lies on a plan's path, or has the focus. The `row` is unmasked, and only for the person. */
  subject(path: [number, number][]): { identity: string; row: string };
  /** What the steps of a plan call. */
  perform(argument: { step: number }): Promise<void>;
  /** Waits until nothing has changed, scrolled or been animated for `quietMs`. False if `limitMs` passed first. */
  settle(options?: { quietMs?: number; limitMs?: number }): Promise<boolean>;
  /** Takes the page's secrets out of texts that are no part of a reading, such as a dialog's message. */
  mask(texts: string[]): string[];
};

declare var arcadePage: PageScript;
/** A host may bind this, to be sent the JSON of `{field, value}` whenever a secret field changes. */
declare var arcadeSecret: ((message: string) => void) | undefined;
