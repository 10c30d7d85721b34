/** Asks for a key that works, before a run is continued. */

import { accountFor, isOwnAddress } from "../api/credentials.js";
import { playerName, splitAgent } from "../lib/format.js";
import { askForKey } from "../setup/key-dialog.js";

/** @param {RunFinished} finish */
const keyFailed = ({ fault }) => fault === "bad_key" || fault === "needs_workspace";

/** @param {RunStarted} start @param {RunFinished} finish */
export const lacksCredentials = (start, finish) => keyFailed(finish) || !accountFor(start);

/**
 * An address that someone else chose is named, but never filled in.
 * @param {RunStarted} start @param {RunFinished} finish @param {boolean} mine
 */
export function askForCredentials(start, finish, mine) {
  const { provider } = splitAgent(start.agent);
  const [account, usual] = [accountFor(start), isOwnAddress(provider, start.base_url)];
  const workspace = finish.fault === "needs_workspace";
  const untrusted = !account && !mine && !usual;
  const reasons = [
    mine && keyFailed(finish) && finish.reason,
    !account && `This tab holds no key for ${playerName(start)}.`,
    untrusted && `Someone else chose its address, ${start.base_url}. Enter that only if you trust it with your key.`,
  ];
  const known = {
    provider,
    baseUrl: account?.baseUrl ?? (mine && !usual ? (start.base_url ?? "") : ""),
    key: mine && finish.fault === "bad_key" ? "" : account?.key,
    workspaceId: account?.workspaceId,
  };
  return askForKey({ known, workspace, reason: reasons.filter(Boolean).join(" "), action: "Check and continue" });
}
