/** Past runs, newest first. */

import { getRuns } from "../api.js";
import { fill, h, placard, write } from "../dom.js";
import { drawOutcome } from "../run/telling.js";
import { count, dollars, isModel, MODES, playerName, sentence, sightName } from "../words.js";

const PAGE = 30;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {RunSummary} run */
function spend({ agent, cost_usd, estimated_usd, tokens }) {
  if (!isModel(agent)) return ["No model", "nothing to pay"];
  const note = estimated_usd ? `+ ${dollars(estimated_usd)} estimated` : count(tokens, "token");
  return [cost_usd === null ? "Cost unknown" : dollars(cost_usd), note];
}

/** @param {RunSummary} run */
function drawRow(run) {
  /** @param {Child[]} lines */
  const cell = ([first, second]) => h("div", {}, first, h("small", {}, second));
  return h(
    "li",
    {},
    cell([h("a", { class: "title", href: `/runs/${run.id}` }, run.title), run.level]),
    cell([drawOutcome(run.outcome), count(run.moves, "move")]),
    cell([
      playerName(run),
      [`${MODES[run.mode].title} mode`, sightName(run.family, run.observation)].filter(Boolean).join(" · "),
    ]),
    cell(spend(run)),
    cell([
      h("a", { class: "to-trace", href: `/runs/${run.id}/trace` }, "Trace"),
      WHEN.format(new Date(run.started_at)),
    ]),
  );
}

/** @param {HTMLElement} main */
export async function show(main) {
  document.title = "Runs · Agent Arcade";
  const list = h("ol", "history panel");
  const problem = h("p", { class: "alert bad", role: "alert" });
  const more = h("button", {}, "Show older runs");
  /** @type {string | undefined} */
  let oldest;
  const load = async () => {
    const runs = await getRuns(PAGE, oldest);
    list.append(...runs.map(drawRow));
    oldest = runs.at(-1)?.id;
    more.hidden = runs.length < PAGE;
  };
  more.onclick = async () => {
    more.disabled = true;
    write(problem, "");
    await load().catch((error) => write(problem, sentence(error)));
    more.disabled = false;
  };
  await load();
  const start = h("a", { class: "button primary", href: "/" }, "Start a run");
  if (!oldest) fill(main, placard("No runs yet", "Every run is kept here, to replay, read and export.", start));
  else fill(main, h("div", "page", h("header", {}, h("h1", {}, "Runs"), start), list, problem, more));
}
