/** Loads the dialog only when it is wanted. */

import { getStatus } from "../api/client.js";
import { withSheets } from "../lib/stylesheets.js";

/** A browser never tries a failed import again, so the service must have answered first. */
export async function loadDialog() {
  await getStatus();
  return withSheets("fork/dialog.js", import("./dialog.js"));
}
