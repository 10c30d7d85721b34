/** The scenario that is being edited, with what is selected in it and its history. */

import { asList, compact, parse, valueAt } from "./json.js";

const MAX_UNDO = 200;
/** A pause in typing that ends a step, so that one undo does not take back a whole paragraph. */
const PAUSE_MS = 2000;

/** @typedef {{text: string, selected: DraftPlace, room: DraftPlace}} Snapshot */
/** @typedef {"typed" | "edited" | "selected"} Change */

export class Draft {
  /** @type {DraftPart} */
  root = new Map();
  text = "";
  /** The part whose form is shown. */
  selected = this.root;
  /** The room that is shown. @type {DraftPart | undefined} */
  room;
  /** @type {Snapshot[]} */
  past = [];
  /** @type {Snapshot[]} */
  future = [];
  /** @type {Map<DraftNode, {parent?: DraftNode, key: DraftKey, spec: FieldSpec}>} */
  #nodes = new Map();
  /** @type {((change: Change) => void)[]} */
  #listeners = [];
  /** @type {unknown} */
  #lastTyped;
  #lastTypedAt = 0;

  /** @param {DraftFormat} format @param {string} text */
  constructor(format, text) {
    this.format = format;
    this.#restore({ text, selected: [], room: [] });
  }

  /** @param {(change: Change) => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /**
   * Makes one step that can be undone.
   * @param {() => unknown} work @param {unknown} [field] where it is typed. A run of typing is one step.
   */
  edit(work, field) {
    const before = this.snapshot();
    work();
    this.index();
    this.text = compact(this.root);
    this.#settle();
    if (this.text !== before.text) this.#record(before, field);
    this.#tell(field ? "typed" : "edited");
  }

  /** Takes over another tab's text, as a step that can be undone. @param {string} text */
  adopt(text) {
    const before = this.snapshot();
    this.#restore({ ...before, text });
    this.#record(before, "another tab");
    this.#tell("edited");
  }

  undo = () => this.#travel(this.past, this.future);
  redo = () => this.#travel(this.future, this.past);

  /** @param {DraftPart} part */
  select(part) {
    this.selected = part;
    this.#settle();
    this.#tell("selected");
  }

  /** @returns {Snapshot} */
  snapshot() {
    return { text: this.text, selected: this.placeOf(this.selected), room: this.placeOf(this.room) };
  }

  /** Finds every object and list again. An edit that adds or moves one calls this before it asks about it. */
  index() {
    this.#nodes.clear();
    /** @param {unknown} node @param {DraftNode | undefined} parent @param {DraftKey} key @param {FieldSpec} spec */
    const visit = (node, parent, key, spec) => {
      if (!(node instanceof Map ? spec.type === "object" : Array.isArray(node) && spec.type === "array")) return;
      const known = /** @type {DraftNode} */ (node);
      this.#nodes.set(known, { parent, key, spec });
      for (const [inner, value] of known.entries()) {
        if (typeof value === "object") visit(value, known, inner, this.specAt(known, inner));
      }
    };
    visit(this.root, undefined, "", this.format.file_schema);
  }

  /** @param {DraftNode | undefined} node @returns {FieldSpec} */
  specOf = (node) => (node && this.#nodes.get(node)?.spec) ?? {};

  /** The schema of a field of any part of a kind. @param {string} kind @param {string} key @returns {FieldSpec} */
  specOfField = (kind, key) => /** @type {FieldSpec} */ (this.format.file_schema).$defs?.[kind].properties?.[key] ?? {};

  /** The schema of what belongs at a key, or an empty one. @param {DraftNode} node @param {DraftKey} key @returns {FieldSpec} */
  specAt(node, key) {
    const { properties, patternProperties = {}, prefixItems, items } = this.specOf(node);
    const named = properties && Object.hasOwn(properties, key) ? properties[key] : undefined;
    const outer = named ?? Object.values(patternProperties)[0] ?? prefixItems?.[Number(key)] ?? items ?? {};
    const isMap = valueAt(node, key) instanceof Map;
    const inner = outer.anyOf?.find(({ type }) => isMap && type === "object") ?? outer.anyOf?.[0] ?? outer;
    /** @type {FieldSpec} */
    const schema = this.format.file_schema;
    return { ...outer, ...inner, ...schema.$defs?.[inner.$ref?.split("/").pop() ?? ""] };
  }

  /** The name of its class in the schema, such as "Container". Empty for any other value. @param {any} node */
  kindOf(node) {
    const { properties, title = "" } = this.specOf(node);
    return properties ? title : "";
  }

  /** Whether a part can have this key. @param {DraftPart} part @param {string} key */
  takes = (part, key) => Object.hasOwn(this.specOf(part).properties ?? {}, key);

  /** Those of these kinds, or all. @param {string[]} kinds @returns {DraftPart[]} */
  parts(...kinds) {
    const all = /** @type {DraftPart[]} */ ([...this.#nodes.keys()].filter((node) => this.kindOf(node)));
    return kinds.length ? all.filter((part) => kinds.includes(this.kindOf(part))) : all;
  }

  /** Every object and list that belongs in a scenario. */
  nodes = () => [...this.#nodes.keys()];

  /** The parts in a table or list. @param {DraftNode} holder @param {DraftKey} key @returns {DraftPart[]} */
  partsIn(holder, key) {
    const table = valueAt(holder, key);
    return (table instanceof Map ? [...table.values()] : asList(table)).filter((one) => this.kindOf(one));
  }

  /** @param {DraftNode} node */
  parentOf = (node) => this.#nodes.get(node)?.parent;

  /** @param {DraftNode} node */
  idOf = (node) => String(this.#nodes.get(node)?.key ?? "");

  /** @param {unknown} id @param {string[]} tables @returns {DraftPart | undefined} */
  find(id, tables) {
    const found = tables.map((name) => (this.root.get(name) instanceof Map ? this.root.get(name).get(id) : undefined));
    return found.find((one) => this.kindOf(one));
  }

  /** @param {DraftNode | undefined} node @param {DraftKey} [key] of a value in it @returns {DraftPlace} */
  placeOf(node, key) {
    const found = node && this.#nodes.get(node);
    const own = found?.parent ? this.placeOf(found.parent, found.key) : [];
    return key === undefined ? own : [...own, String(Array.isArray(node) ? Number(key) + 1 : key)];
  }

  /** The objects and lists on the way to a place, from the root. @param {DraftPlace} place */
  along(place) {
    /** @type {DraftNode[]} */
    const nodes = [this.root];
    for (const step of place) {
      const last = nodes[nodes.length - 1];
      const next = valueAt(last, Array.isArray(last) ? Number(step) - 1 : step);
      if (!this.#nodes.has(next)) break;
      nodes.push(next);
    }
    return nodes;
  }

  /** An optional key is left out when it is emptied. @param {DraftNode} node @param {DraftKey} key @param {any} value */
  set(node, key, value) {
    const isEmpty = value === "" || value === false || value?.length === 0;
    if (Array.isArray(node)) node[Number(key)] = value;
    else if (value === undefined || (isEmpty && this.isOptional(node, String(key)))) node.delete(String(key));
    else node.set(String(key), value);
  }

  /** @param {DraftPart} part @param {string} key */
  isOptional = (part, key) => !!this.kindOf(part) && !this.specOf(part).required?.includes(key);

  /** The room that a thing is in, through any containers. @param {DraftPart | undefined} part */
  roomOf(part) {
    const passed = new Set();
    let at = part;
    while (at && this.kindOf(at) !== "Room" && !passed.has(at)) {
      passed.add(at);
      at = this.find(at.get("in"), ["rooms", "containers"]);
    }
    return this.kindOf(at) === "Room" ? at : undefined;
  }

  /** Keeps the selection on parts that exist, and shows the room of what is selected. */
  #settle() {
    if (!this.kindOf(this.room)) this.room = this.find(this.root.get("start"), ["rooms"]) ?? this.parts("Room")[0];
    if (!this.kindOf(this.selected)) this.selected = this.room ?? this.root;
    const leadsHere = this.room && this.selected.get("to") === this.idOf(this.room);
    if (!leadsHere) this.room = this.roomOf(this.selected) ?? this.room;
  }

  /** @param {Snapshot} snapshot */
  #restore({ text, selected, room }) {
    this.root = parse(text);
    this.text = compact(this.root);
    this.index();
    const partAt = (/** @type {DraftPlace} */ place) =>
      /** @type {DraftPart} */ (this.along(place).findLast((node) => this.kindOf(node)));
    this.selected = partAt(selected);
    this.room = this.roomOf(partAt(room));
    this.#settle();
  }

  /** @param {Snapshot} before @param {unknown} field */
  #record(before, field) {
    const goesOn = field && field === this.#lastTyped && Date.now() - this.#lastTypedAt < PAUSE_MS;
    if (!goesOn) this.past = [...this.past, before].slice(-MAX_UNDO);
    this.future = [];
    [this.#lastTyped, this.#lastTypedAt] = [field, Date.now()];
  }

  /** @param {Snapshot[]} from @param {Snapshot[]} to */
  #travel(from, to) {
    const next = from.pop();
    if (!next) return;
    to.push(this.snapshot());
    this.#restore(next);
    this.#lastTyped = undefined;
    this.#tell("edited");
  }

  /** @param {Change} change */
  #tell(change) {
    for (const listener of this.#listeners) listener(change);
  }
}
