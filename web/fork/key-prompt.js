/** Asks for keys that work, before a run is continued. */

import { accountFor, isOwnAddress } from "../api/credentials.js";
import { LEAD, playerName, splitAgent } from "../lib/format.js";
import { askForKey } from "../setup/key-dialog.js";
import { modelsOf } from "./setup.js";

/** @typedef {{fault?: RunFinished["fault"], reason: string}} KeyRefusal */

/** @param {{fault?: RunFinished["fault"]}} failure */
const isAboutKey = ({ fault }) => fault === "bad_key" || fault === "needs_workspace";

/**
 * Each of a run's models, with the refusal of its key or workspace if there was one. A run goes on without
 * explorers whose key is refused in mid-play, so it may have ended for another reason.
 * @param {Timeline} timeline @param {RunFinished} finish
 * @returns {{model: ModelAddress, isLead: boolean, refusal?: KeyRefusal}[]}
 */
function rolesOf({ start, timedEvents }, finish) {
  const [lead, explorer] = modelsOf(start);
  const ending = isAboutKey(finish) ? finish : undefined;
  if (!explorer) return [{ model: lead, isLead: true, refusal: ending }];
  /** @param {boolean} isLead */
  const refusalOf = (isLead) => {
    if (finish.explorers_failed) return isLead ? undefined : ending;
    const last = timedEvents.findLast(
      ({ event }) =>
        (event.branch === LEAD) === isLead && (event.type === "replied" || (event.type === "notice" && event.fault)),
    )?.event;
    return last?.type === "notice" && isAboutKey(last) ? { fault: last.fault, reason: last.text } : undefined;
  };
  return [lead, explorer].map((model) => ({ model, isLead: model === lead, refusal: refusalOf(model === lead) }));
}

/** What must be entered first, in words. Empty if nothing. @param {Timeline} timeline @param {RunFinished} finish */
export function missingCredentials(timeline, finish) {
  const lacking = rolesOf(timeline, finish).filter(({ model, refusal }) => refusal || !accountFor(model));
  const names = lacking.map(({ isLead, refusal }) => {
    const workspace = refusal?.fault === "needs_workspace";
    if (isLead) return workspace ? "the workspace id" : "a key";
    return `the explorers’ ${workspace ? "workspace id" : "key"}`;
  });
  return names.join(" and ");
}

/**
 * An address that someone else chose is named, but never filled in.
 * @param {ReturnType<typeof rolesOf>[number]} role @param {boolean} mine
 */
function askForRole({ model, isLead, refusal }, mine) {
  const { provider } = splitAgent(model.agent);
  const [account, usual] = [accountFor(model), isOwnAddress(provider, model.base_url)];
  const untrusted = !account && !mine && !usual;
  const reasons = [
    mine && refusal?.reason,
    !account && `This tab holds no key for ${playerName(model)}.`,
    untrusted && `Someone else chose its address, ${model.base_url}. Enter that only if you trust it with your key.`,
  ];
  const known = {
    provider,
    baseUrl: account?.baseUrl ?? (mine && !usual ? (model.base_url ?? "") : ""),
    key: mine && refusal?.fault === "bad_key" ? "" : account?.key,
    workspaceId: account?.workspaceId,
  };
  return askForKey({
    known,
    title: isLead ? undefined : "The explorers’ key",
    workspace: refusal?.fault === "needs_workspace",
    reason: reasons.filter(Boolean).join(" "),
    action: "Check and continue",
  });
}

/**
 * Asks, role by role, for each key that is missing or was refused.
 * @param {Timeline} timeline @param {RunFinished} finish @param {boolean} mine
 * @returns {Promise<RoleAccounts | undefined>} none if the viewer cancels
 */
export async function workingAccounts(timeline, finish, mine) {
  const found = [];
  for (const role of rolesOf(timeline, finish)) {
    const account = (!role.refusal && accountFor(role.model)) || (await askForRole(role, mine));
    if (!account) return undefined;
    found.push(account);
  }
  return { account: found[0], explorerAccount: found[1] };
}
