/** Lets a sweep's owner give up the failed runs that keep secret seeds, or later runs with memory, back. */

import { abandonFailed } from "../api/sweeps.js";
import { h } from "../lib/dom.js";
import { openForm } from "../lib/form.js";

const WARNING =
  "While they can be retried, other runs with their secret seeds cannot be reviewed or downloaded, and later runs with their memory wait. This publishes the seeds, and the failed runs can then never be retried.";

/** @param {string} id @param {() => void} abandoned */
export function abandonButton(id, abandoned) {
  const ask = () => {
    const [content, confirm] = [[h("p", "intro muted", WARNING)], h("button", "danger large", "Give them up")];
    const dialog = openForm("Give up the failed runs?", "", content, confirm, async () => {
      await abandonFailed(id);
      dialog.close();
      abandoned();
    });
  };
  return h("button", { onclick: ask }, "Give up the failures");
}
