// A scenario while it is edited. It may have any fault, so nothing is known of the values in it.

// biome-ignore lint/suspicious/noExplicitAny: the service checks the values, and the page only carries them.
type DraftValue = any;
/** A JSON object. A Map keeps the order of keys such as "2", and has no inherited ones such as "constructor". */
type DraftPart = Map<string, DraftValue>;
type DraftNode = DraftPart | DraftValue[];
type DraftKey = string | number;
/** Keys, and positions in lists from 1. */
type DraftPlace = string[];
type RoomDraft = import("./draft.js").Draft;

/** A node of the scenario's JSON Schema, as puzzles/families/escape/editing.py serves it. */
type FieldSpec = {
  $ref?: string;
  $defs?: Record<string, FieldSpec>;
  anyOf?: FieldSpec[];
  type?: string;
  title?: string;
  properties?: Record<string, FieldSpec>;
  patternProperties?: Record<string, FieldSpec>;
  propertyNames?: FieldSpec;
  items?: FieldSpec;
  prefixItems?: FieldSpec[];
  required?: string[];
  default?: DraftValue;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
  maxProperties?: number;
  refers?: string[];
  refersIfHidden?: string[];
};

/** One entry of a menu, and what choosing it does to the draft. */
type MenuEntry = { label: string; group?: string; chosen?: boolean; pick: () => unknown };
/** A tab's own copy is `basedOn` the shared one that was saved at that time. */
type SavedDraft = { id: string; text: string; savedAt: number; basedOn?: number };
