// What the script's files pass to each other. No host sees these.

declare var domAccessibility: {
  computeAccessibleName(element: Element, options?: object): string;
  getRole(element: Element): string | null;
};

/** In CSS pixels of the top window's viewport. */
type PagePoint = { x: number; y: number };
type PageArea = { left: number; top: number; right: number; bottom: number };

/** Something on the page that is worth a line of the tree. */
type PageItem = {
  element: Element;
  role: string;
  text?: string;
  area: PageArea;
  /** The part of `area` that is in view. */
  shown: PageArea;
  children: PageItem[];
  isControl?: boolean;
  isDraggable?: boolean;
  /** Whether it is text that shares its element with other items. */
  isPart?: boolean;
  /** The undrawn control that this label operates. */
  standsFor?: Element;
};

type PageOutline = { items: PageItem[]; opened: number; skipped: number };

type PageContext = {
  /** Where content can show. */
  clip: PageArea;
  /** The same for absolutely positioned content, which only positioned elements clip. */
  absoluteClip: PageArea;
  nesting: number;
  outline: PageOutline;
};

type PageRow = { item: PageItem; parent?: PageRow; depth: number };

/** A target that was found, with the words that name it. */
type PageSpot = { element: Element; point: PagePoint; words: string };

type PageChord = { key: string; modifiers: number };

/** A plan before it is put into sentences. Its verbs are as in "Click" and "Clicked". */
type PageDraft = { verbs: [string, string]; object: string; points: PagePoint[]; steps: PageStep[] };
