/** The visitor's runs and sweeps that are still in play, and may be spending, whichever tab started them. */

import { listOwn } from "../api/owner.js";
import { poll } from "../api/poll.js";
import { stopRun } from "../api/runs.js";
import { stopSweep } from "../api/sweeps.js";
import { drawProblem, taskButton, trackNewest } from "../lib/actions.js";
import { h } from "../lib/dom.js";
import { agentName, callsModel, costName, isExternal } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { onWindow } from "../lib/lifecycle.js";
import { update } from "../lib/reconcile.js";

const POLL = 2000;

/** @param {HTMLElement} element is filled, and hidden while there is nothing to show */
export function showInPlay(element) {
  const [list, problem] = [h("ul"), drawProblem()];
  element.append(list, problem);
  /** @param {string} href @param {string} title @param {string} facts @param {() => Promise<unknown>} stop */
  const drawRow = (href, title, facts, stop) => {
    const button = taskButton("danger", problem, () => stop().then(refresh), icon("stop"), "Stop");
    button.ariaLabel = `Stop ${title}`;
    const tag = h("span", "status-tag live", "Live");
    const link = h("a", { class: "wrap-row", href }, tag, h("b", {}, title), h("span", {}, facts));
    return h("li", { class: "flex-row", "data-key": href }, link, button);
  };
  /** Only what was in play is asked for again, until another tab starts something. @type {string[] | undefined} */
  let ids;
  const startRefresh = trackNewest();
  const refresh = async () => {
    const isNewest = startRefresh();
    /** @type {[RunSummary[], SweepSummary[]]} */
    const [allRuns, allSweeps] = await Promise.all([listOwn("runs", {}, ids), listOwn("sweeps", {}, ids)]);
    if (!isNewest()) return;
    const runs = allRuns.filter((run) => !run.outcome && !isExternal(run));
    const sweeps = allSweeps.filter(({ state }) => state === "running");
    ids = [...runs, ...sweeps].map(({ id }) => id);
    const rows = [
      ...runs.map((run) => {
        const spent = callsModel(run) ? `${costName(run.cost_usd, run.cost_at_most)} so far · ` : "";
        return drawRow(`/runs/${run.id}`, run.title, spent + agentName(run), () => stopRun(run.id));
      }),
      ...sweeps.map(({ id, name, spent_usd }) =>
        drawRow(`/sweeps/${id}`, `Sweep: ${name}`, `${costName(spent_usd)} so far`, () => stopSweep(id)),
      ),
    ];
    update(list, ...rows);
    element.hidden = !rows.length;
  };
  for (const change of /** @type {const} */ (["storage", "pageshow"]))
    onWindow(change, () => {
      ids = undefined;
    });
  refresh().catch(() => {});
  poll(refresh, POLL);
}
