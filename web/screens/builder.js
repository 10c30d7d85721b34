/** Build a room: `/builder` opens the draft that was open last, `?draft=ID` a certain one, and `?from=LEVEL` a copy of a level. */

import { getStatus } from "../api/client.js";
import { getFormat, getSource, readFile } from "../builder/api.js";
import { Draft } from "../builder/draft.js";
import { idFor, lastDraftId, savedDrafts } from "../builder/storage.js";
import { drawBuilder } from "../builder/view.js";
import { fill } from "../lib/dom.js";
import { errorMessage, showError } from "../lib/errors.js";
import { onUnmount, onWindow } from "../lib/lifecycle.js";

/** @param {HTMLElement} main */
export async function show(main) {
  const [status, format] = await Promise.all([getStatus(), getFormat()]);
  let shown = new AbortController();
  /** @param {string} text @param {string} [id] */
  const draw = (text, id) => {
    shown.abort();
    shown = new AbortController();
    const draft = new Draft(format, text);
    const drawn = drawBuilder(
      status,
      draft,
      id ?? idFor(draft.text),
      shown.signal,
      (...other) => (view = draw(...other)),
    );
    fill(main, drawn.element);
    return drawn;
  };
  /** @param {string} name @param {unknown} error */
  const refuse = (name, error) => showError(view.problem, error, `${name} did not open. ${errorMessage(error)}`);

  const query = new URLSearchParams(location.search);
  const [level, wanted, drafts] = [query.get("from"), query.get("draft"), savedDrafts()];
  const copied = level && (await getSource(level).catch((error) => ({ error })));
  const saved = drafts.find(({ id }) => id === wanted) ?? drafts.find(({ id }) => id === lastDraftId()) ?? drafts[0];
  let view = typeof copied === "string" && copied ? draw(copied) : draw(saved?.text ?? format.starter, saved?.id);
  if (copied instanceof Object) refuse("That level", copied.error);
  else if (wanted && wanted !== saved?.id) refuse("That draft", "It is kept only in the browser that made it.");

  // Left to itself, the browser would leave the page to show a dropped file.
  onWindow("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  onWindow("drop", (event) => {
    const [file] = event.dataTransfer?.files ?? [];
    if (!file) return;
    event.preventDefault();
    readFile(file).then(
      (text) => view.openAnother(text),
      (error) => refuse(file.name, error),
    );
  });
  onUnmount(() => shown.abort());
}
