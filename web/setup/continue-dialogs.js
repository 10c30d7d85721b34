/** What may have to be asked before a run is continued: consent to its caps and price, and a key that works. */

import { h, write } from "../dom.js";
import { accountFor, isOwnAddress } from "../keys.js";
import { icon } from "../marks.js";
import { count, playerName, priceName } from "../words.js";
import { spendingBound } from "./bound.js";
import { drawCapFields } from "./cap-fields.js";
import { openForm } from "./form.js";
import { askForKey } from "./key-dialog.js";

/** `price` is a user's own, if the run had one. @typedef {{limits: Limits, price?: Price}} Terms */

/** @param {EventOf<"run_finished">} finish */
const keyFailed = ({ fault }) => fault === "bad_key" || fault === "needs_workspace";

/** @param {EventOf<"run_started">} start @param {EventOf<"run_finished">} finish */
export const lacksAccess = (start, finish) => keyFailed(finish) || !accountFor(start);

/**
 * An address that someone else chose is named, but never filled in.
 * @param {EventOf<"run_started">} start @param {EventOf<"run_finished">} finish @param {boolean} mine
 */
export function askForAccess(start, finish, mine) {
  const provider = /** @type {Provider} */ (start.agent.split(":")[0]);
  const [account, usual] = [accountFor(start), isOwnAddress(provider, start.base_url)];
  const workspace = finish.fault === "needs_workspace";
  const reasons = [
    mine && keyFailed(finish) && finish.reason,
    !account && `This tab holds no key for ${playerName(start)}.`,
    !account &&
      !mine &&
      !usual &&
      `Someone else chose its address, ${start.base_url}. Enter that only if you trust it with your key.`,
  ];
  const known = {
    provider,
    baseUrl: account?.baseUrl ?? (mine && !usual ? (start.base_url ?? "") : ""),
    key: mine && finish.fault === "bad_key" ? "" : account?.key,
    workspaceId: account?.workspaceId,
  };
  return askForKey({ known, workspace, reason: reasons.filter(Boolean).join(" "), action: "Check and continue" });
}

/**
 * @param {EventOf<"run_started">} start @param {Terms} terms @param {boolean} mine
 * @returns {Promise<Terms | undefined>} as agreed, or none if the dialog was closed
 */
export function agreeToLimits(start, { limits, price }, mine) {
  const caps = drawCapFields("Caps: the run stops at the first it reaches", limits);
  // A price that is too low would let the real bill pass the cap, so someone else's is used only on request.
  const usePrice = h("input", { type: "checkbox", checked: mine });
  const bound = h("p", "bound alert");
  const read = () => ({ limits: { ...limits, ...caps.read() }, price: usePrice.checked ? price : undefined });
  const known = mine && !price ? start.price : undefined;
  const describe = () => write(bound, spendingBound(read().price ?? known, caps.read()));
  const others =
    `It may also make ${count(limits.max_moves, "move")}, and send ${count(limits.max_explorers, "explorer")}, ` +
    `${limits.max_parallel} at a time, for ${count(limits.max_explorer_turns, "turn")} each.`;
  const effort = start.effort ? `, at ${start.effort} effort` : "";
  const content = h(
    "div",
    { class: "stack", oninput: describe },
    h("p", "intro", `${playerName(start)} plays on from the last board${effort}.`),
    !mine && h("p", "alert warn", "Someone else chose these caps. The new run is paid for with your key."),
    caps.element,
    h("p", "hint", others),
    price && h("label", "own-price", usePrice, `Count the cost at this run’s price of ${priceName(price)}`),
    bound,
  );
  describe();
  return new Promise((resolve) => {
    /** @type {Terms | undefined} */
    let agreed;
    const button = h("button", "primary large", icon("play"), "Continue with these caps");
    const dialog = openForm("Continue this run", "fork-dialog", [content], button, async () => {
      agreed = read();
      dialog.close();
    });
    dialog.addEventListener("close", () => resolve(agreed));
  });
}
