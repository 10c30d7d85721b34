/** The files that this browser has uploaded, and those that are listed for everyone. */

import { listVisible } from "../api/owner.js";
import { ownerToken } from "../api/owner-tokens.js";
import { familyTitle } from "../levels/ids.js";
import { drawProblem, trackNewest } from "../lib/actions.js";
import { h } from "../lib/dom.js";
import { showError } from "../lib/errors.js";
import { count, formatDate } from "../lib/format.js";
import { update } from "../lib/reconcile.js";
import { deleteButton, publishSwitch, retention } from "./controls.js";

/**
 * @param {Status} status
 * @param {(id: string) => void} open
 * @param {(id: string) => void} deleted
 */
export function drawUploads(status, open, deleted) {
  const list = h("ul", "uploads panel");
  const problem = drawProblem();
  const terms = `${status.public ? "Yours are unlisted, and open by their links." : ""} ${retention(status)}`;
  const about = h("div", "about", h("h3", {}, "Uploaded files"), h("p", {}, terms));
  const section = h("div", { class: "collection stack", hidden: true }, about, list);

  /** @param {UploadSummary} upload */
  const drawRow = (upload) => {
    const { id, family } = upload;
    const [name, mine] = [upload.name || "Untitled", !!ownerToken(id)];
    const link = h("a", { href: `/?upload=${id}` }, name);
    link.onclick = (event) => {
      event.preventDefault();
      open(id);
    };
    const title = familyTitle(status.families, family);
    const onDeleted = () => {
      deleted(id);
      refresh();
    };
    return h(
      "li",
      { class: "wrap-row", "data-key": id },
      link,
      h("small", {}, `${count(upload.count, `${title} level`)} · ${formatDate(upload.added_at)}`),
      mine && status.public && publishSwitch("uploads", upload, refresh),
      mine && deleteButton("uploads", id, name, onDeleted),
    );
  };
  const startRefresh = trackNewest();
  const refresh = () => {
    const isNewest = startRefresh();
    listVisible("uploads", {}).then(
      (uploads) => {
        if (isNewest()) section.hidden = !update(list, ...uploads.map(drawRow)).children.length;
      },
      (error) => showError(problem, error),
    );
  };
  return { element: h("div", {}, problem, section), refresh };
}
