/** Levels by agents. Each mark opens its run. It shows a page of levels at a time, however many there are. */

import { h, write } from "../lib/dom.js";
import { field } from "../lib/form.js";
import { count, formatNumber, levelLabel, OUTCOMES } from "../lib/format.js";
import { update } from "../lib/reconcile.js";
import { tableRow } from "../lib/table.js";
import { drawName } from "./entry-labels.js";

const PAGE = 25;
const KINDS = {
  solved: { sign: "✓", name: "Solved, with its moves" },
  lost: { sign: "✕", name: "Not solved" },
  failed: { sign: "!", name: "Service failure" },
  playing: { sign: "▸", name: "In play" },
  waiting: { sign: "·", name: "Not played" },
};

/** @param {GridRun} run @returns {keyof typeof KINDS} */
function kindOf({ state, outcome }) {
  if (state === "done") return outcome === "solved" ? "solved" : "lost";
  return state;
}

/** @type {Record<string, (kinds: string[]) => boolean>} */
const FILTERS = {
  "All levels": () => true,
  "Where results differ": (kinds) => kinds.includes("solved") && kinds.includes("lost"),
  "That nobody solved": (kinds) => kinds.includes("lost") && !kinds.includes("solved"),
  "With a service failure": (kinds) => kinds.includes("failed"),
};

/** @param {GridRun} run @param {string} whose */
function drawRun(run, whose) {
  const kind = kindOf(run);
  const outcome = run.wrong_answer ? "Wrong answer" : run.outcome && OUTCOMES[run.outcome];
  const ending = outcome ? `${outcome}, ${count(run.moves ?? 0, "move")}` : KINDS[kind].name;
  const title = `${ending}: ${whose}`;
  const attributes = { class: `cell marker muted ${kind}`, title, "aria-label": title };
  const text = kind === "solved" ? `${KINDS.solved.sign} ${formatNumber(run.moves ?? 0)}` : KINDS[kind].sign;
  return run.id
    ? h("a", { ...attributes, href: `/runs/${run.id}` }, text)
    : h("span", { ...attributes, role: "img" }, text);
}

export function drawGrid() {
  const search = h("input", { type: "search", placeholder: "Name or id" });
  const filter = h("select", {}, ...Object.keys(FILTERS).map((name) => h("option", {}, name)));
  const body = h("div", { class: "table", role: "region", tabindex: 0, "aria-label": "Runs by level and agent" });
  const place = h("span", { class: "muted", role: "status" });
  const [back, on] = [h("button", {}, "Previous"), h("button", {}, "Next")];
  /** @type {{rows: GridRow[], labelled: LabelledEntry[]}} */
  let data = { rows: [], labelled: [] };
  let first = 0;

  /** @param {GridRow} row */
  const drawRow = ({ level, title, cells }) => {
    const runs = data.labelled.map(({ id, label }) =>
      h("div", "wrap-row", ...(cells[id] ?? []).map((run) => drawRun(run, `${label} on ${title}`))),
    );
    return tableRow([title, h("small", {}, levelLabel(level))], runs, level);
  };
  const draw = (from = first) => {
    const sought = search.value.trim().toLowerCase();
    const rows = data.rows.filter(
      ({ level, title, cells }) =>
        `${level} ${title}`.toLowerCase().includes(sought) &&
        FILTERS[filter.value](Object.values(cells).flat().map(kindOf)),
    );
    first = from < rows.length ? from : 0;
    const shown = rows.slice(first, first + PAGE);
    const names = ["Level", ...data.labelled.map(drawName)].map((name) => h("th", { scope: "col" }, name));
    update(body, h("table", {}, h("thead", {}, h("tr", {}, ...names)), h("tbody", {}, ...shown.map(drawRow))));
    const span = rows.length > PAGE ? `${formatNumber(first + 1)}–${formatNumber(first + shown.length)} of ` : "";
    write(place, rows.length ? span + count(rows.length, "level") : "No level matches.");
    back.hidden = on.hidden = rows.length <= PAGE;
    [back.disabled, on.disabled] = [first === 0, first + PAGE >= rows.length];
  };
  search.oninput = filter.onchange = () => draw(0);
  back.onclick = () => draw(first - PAGE);
  on.onclick = () => draw(first + PAGE);

  const key = Object.entries(KINDS).map(([kind, { sign, name }]) =>
    h("li", "flex-row", h("span", { class: `cell marker muted ${kind}`, "aria-hidden": "true" }, sign), name),
  );
  const filters = h("div", "fields", field("Find a level", search), field("Show", filter));
  return {
    element: h(
      "section",
      "level-grid panel",
      h("header", "wrap-row spread", filters, h("ul", "key wrap-row muted", ...key)),
      body,
      h("footer", "wrap-row", place, back, on),
    ),
    /** @param {GridRow[]} rows @param {LabelledEntry[]} labelled */
    show(rows, labelled) {
      data = { rows, labelled };
      draw();
    },
  };
}
