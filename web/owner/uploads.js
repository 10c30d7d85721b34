/** The files that this browser has uploaded, and those that are listed for everyone. */

import { ownerToken } from "../api/credentials.js";
import { listVisible } from "../api/owner.js";
import { drawProblem } from "../lib/actions.js";
import { h, update, write } from "../lib/dom.js";
import { count, errorMessage } from "../lib/format.js";
import { trackNewest } from "../lib/newest-request.js";
import { deleteButton, publishSwitch, retention } from "./controls.js";

const ADDED = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * @param {ServiceStatus} status
 * @param {(id: string) => void} open
 * @param {(id: string) => void} deleted
 */
export function drawUploads(status, open, deleted) {
  const list = h("ul", "uploads panel");
  const problem = drawProblem();
  const terms = `${status.public ? "Yours are unlisted, and open by their links." : ""} ${retention(status)}`;
  const about = h("div", "about", h("h3", {}, "Uploaded files"), h("p", {}, terms));
  const section = h("div", { class: "collection", hidden: true }, about, list);
  /** @param {unknown} error */
  const showError = (error) => write(problem, errorMessage(error));

  /** @param {UploadSummary} upload */
  const drawRow = (upload) => {
    const { id, family } = upload;
    const [name, mine] = [upload.name || "Untitled", !!ownerToken(id)];
    const link = h("a", { href: `/?upload=${id}` }, name);
    link.onclick = (event) => {
      event.preventDefault();
      open(id);
    };
    const title = status.families.find((one) => one.name === family)?.title ?? family;
    const onDeleted = () => {
      deleted(id);
      refresh();
    };
    return h(
      "li",
      { "data-key": id },
      link,
      h("small", {}, `${count(upload.count, `${title} level`)} · ${ADDED.format(new Date(upload.added_at))}`),
      mine && status.public && publishSwitch("uploads", upload, refresh),
      mine && deleteButton("uploads", id, name, onDeleted),
    );
  };
  const startRefresh = trackNewest();
  const refresh = () => {
    const isNewest = startRefresh();
    listVisible("uploads", {}).then((uploads) => {
      if (isNewest()) section.hidden = !update(list, ...uploads.map(drawRow)).children.length;
    }, showError);
  };
  return { element: h("div", {}, problem, section), refresh };
}
