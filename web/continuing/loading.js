/** Loads the dialog only when it is wanted. */

import { getStatus } from "../api.js";
import { withSheets } from "../sheets.js";

/** A browser never tries a failed import again, so the service must have answered first. */
export async function loadDialog() {
  await getStatus();
  return withSheets("continuing/dialog.js", import("./dialog.js"));
}
