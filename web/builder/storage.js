/** Keeps drafts in the browser. Each has an item of its own, so starting one never replaces another. */

import { parse } from "./json.js";

const [DRAFT, HISTORY, LAST] = ["arcade.builder.draft.", "arcade.builder.history", "arcade.builder.last"];
/** Characters of earlier versions that outlast a reload, in each direction. */
const MAX_HISTORY = 400_000;

/** @typedef {"saved" | "tab only" | "unsaved" | "copied"} SaveState */

const newId = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(36);

/** @param {Storage} storage @param {string} id @returns {SavedDraft | undefined} */
function readFrom(storage, id) {
  try {
    const { text, savedAt, basedOn } = JSON.parse(storage.getItem(DRAFT + id) ?? "");
    return parse(text) instanceof Map ? { id, text, savedAt, basedOn } : undefined;
  } catch {
    return undefined;
  }
}

/** Whether there was room. @param {Storage} storage @param {string} item @param {object} value */
function tryToStore(storage, item, value) {
  try {
    storage.setItem(item, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** The latest first. A tab's own copy, made when the browser was full, is the newer. */
export function savedDrafts() {
  const items = new Set([...Object.keys(localStorage), ...Object.keys(sessionStorage)]);
  const ids = [...items].flatMap((item) => (item.startsWith(DRAFT) ? item.slice(DRAFT.length) : []));
  const found = ids.flatMap((id) => readFrom(sessionStorage, id) ?? readFrom(localStorage, id) ?? []);
  return found.sort((one, other) => other.savedAt - one.savedAt);
}

/** The id of the draft that was last opened or changed. */
export const lastDraftId = () => JSON.parse(localStorage.getItem(LAST) ?? "null")?.id;

/** @param {string} id */
export function deleteDraft(id) {
  for (const storage of [localStorage, sessionStorage]) storage.removeItem(DRAFT + id);
}

/** The id for a draft that starts with this text. One that has not been changed is used again. @param {string} text */
export const idFor = (text) => savedDrafts().find((one) => one.text === text)?.id ?? newId();

/** @param {RoomDraft["past"]} steps the next one last */
function nearest(steps) {
  let size = 0;
  const isTooFar = (/** @type {{text: string}} */ { text }) => {
    size += text.length;
    return size > MAX_HISTORY;
  };
  return steps.slice(steps.findLastIndex(isTooFar) + 1);
}

/**
 * Saves each change, and follows another tab that has the same draft open.
 * @param {RoomDraft} draft @param {string} firstId @param {AbortSignal} signal @param {(state: SaveState) => void} report
 */
export function keepSaved(draft, firstId, signal, report) {
  let id = firstId;
  const own = readFrom(sessionStorage, id);
  /** The shared copy, as this tab last saw it. @type {Partial<SavedDraft> | undefined} */
  let seen = own ? { savedAt: own.basedOn } : readFrom(localStorage, id);
  /** @type {SaveState} */
  let state = "saved";
  /** @returns {SaveState} */
  const store = () => {
    const shared = readFrom(localStorage, id);
    const hasOwnChanges = draft.text !== seen?.text;
    if (shared && (shared.text === draft.text || !hasOwnChanges)) {
      if (hasOwnChanges) seen = shared;
      return "saved";
    }
    // Both tabs have changes that the other has not seen, so neither may win.
    const isCopied = !!shared && shared.savedAt !== seen?.savedAt;
    if (isCopied) {
      sessionStorage.removeItem(DRAFT + id);
      [id, seen] = [newId(), undefined];
    }
    const value = { text: draft.text, savedAt: Date.now() };
    if (tryToStore(localStorage, DRAFT + id, value)) {
      seen = value;
      return isCopied ? "copied" : "saved";
    }
    sessionStorage.removeItem(HISTORY);
    return tryToStore(sessionStorage, DRAFT + id, { ...value, basedOn: seen?.savedAt }) ? "tab only" : "unsaved";
  };
  const isShared = () => state === "saved" || state === "copied";
  const save = () => {
    state = store();
    if (isShared()) sessionStorage.removeItem(DRAFT + id);
    tryToStore(localStorage, LAST, { id });
    if (location.search !== `?draft=${id}`) history.replaceState(null, "", `/builder?draft=${id}`);
    report(state);
  };
  const follow = () => {
    const shared = readFrom(localStorage, id);
    if (!shared || draft.text !== seen?.text) return;
    seen = shared;
    if (shared.text !== draft.text) draft.adopt(shared.text);
  };
  const keepHistory = () => {
    const { selected } = draft.snapshot();
    tryToStore(sessionStorage, HISTORY, { id, selected, past: nearest(draft.past), future: nearest(draft.future) });
  };

  const earlier = JSON.parse(sessionStorage.getItem(HISTORY) ?? "null");
  if (earlier?.id === id) {
    [draft.past, draft.future] = [earlier.past, earlier.future];
    const part = draft.along(earlier.selected).findLast((node) => draft.kindOf(node));
    draft.select(/** @type {DraftPart} */ (part));
  }
  draft.listen((change) => change === "selected" || signal.aborted || save());
  for (const type of ["storage", "pageshow"]) addEventListener(type, follow, { signal });
  addEventListener("pagehide", keepHistory, { signal });
  addEventListener("beforeunload", (event) => isShared() || event.preventDefault(), { signal });
  save();
  return { id: () => id, isLost: () => state === "unsaved", save };
}
