/** Sets up a race. As it opens, one click races the planner against itself. `?level=ID` chooses the level. */

import { getStatus } from "../api/client.js";
import { accountId } from "../api/credentials.js";
import { getLevels } from "../api/levels.js";
import { startRace } from "../api/races.js";
import { familyOf } from "../levels/ids.js";
import { drawProblem, runAction, startOnce } from "../lib/actions.js";
import { fill, h, write } from "../lib/dom.js";
import { openDraft } from "../lib/drafts.js";
import { showError } from "../lib/errors.js";
import { setTitle } from "../lib/header.js";
import { icon } from "../lib/icons.js";
import { drawEntrantFields } from "../race/entrant-fields.js";
import { MIXED_MODES, totalCap } from "../race/entrants.js";
import { drawCapFields } from "../setup/cap-fields.js";
import { addKeyButton } from "../setup/key-dialog.js";
import { drawLevelFields, findLevel } from "../setup/level-fields.js";
import { loadSetup } from "../setup/preferences.js";

const [MIN_ENTRANTS, MAX_ENTRANTS] = [2, 4];
/** The first three race unless the visitor says otherwise. @type {Mode[]} */
const MODES = ["team", "helpers", "solo", "explorers"];

/** @param {HTMLElement} main */
export async function show(main) {
  setTitle("Race");
  const [status, levels] = await Promise.all([getStatus(), getLevels()]);
  const problem = drawProblem();
  const draft = openDraft();
  const linked = draft.layout?.level ?? new URLSearchParams(location.search).get("level");
  const first = await findLevel(status.families, linked || status.featured).catch((error) => {
    showError(problem, error);
    return findLevel(status.families, status.featured);
  });
  const level = drawLevelFields(status.families, levels, first.level, first.asVariant);
  const caps = drawCapFields("Caps for each model: it stops at the first it reaches", loadSetup(status.limits).limits);
  const [list, total, mixed] = [h("div", "entrants"), h("p", { class: "total", role: "status" }), h("p", "hint")];
  /** @type {ReturnType<typeof drawEntrantFields>[]} */
  const rows = [];
  const entrants = () => rows.map((row) => row.read(caps.read()));

  const refresh = () => {
    const limits = caps.read();
    const needsVision = level.read().observation !== "text";
    for (const [index, row] of rows.entries())
      row.show(index + 1, rows.length > MIN_ENTRANTS, limits, needsVision, familyOf(level.read().level));
    const models = entrants().filter(({ account }) => account);
    caps.element.hidden = caps.element.disabled = !models.length;
    start.hidden = start.disabled = total.hidden = !!level.missing.textContent;
    more.disabled = rows.length === MAX_ENTRANTS;
    write(total, totalCap(models.map(({ free }) => ({ free, limits }))));
    write(mixed, new Set(entrants().map(({ setup }) => setup.mode)).size > 1 ? MIXED_MODES : "");
  };
  const add = () => {
    const mode = MODES.find((one) => entrants().every(({ setup }) => setup.mode !== one)) ?? "team";
    const remove = () => {
      rows.splice(rows.indexOf(row), 1);
      row.element.remove();
      refresh();
      more.focus();
    };
    const row = drawEntrantFields(status, mode, remove, () => {
      for (const one of rows) one.offer();
    });
    rows.push(row);
    list.append(row.element);
    refresh();
    return row;
  };
  const more = h("button", { type: "button" }, "Add an entrant");
  more.onclick = () => add().element.querySelector("select")?.focus();
  const addKey = addKeyButton((added) => {
    const idle = rows[entrants().findIndex(({ account }) => !account)];
    for (const row of rows) row.offer(row === idle ? accountId(added) : undefined);
    refresh();
  });
  const start = h("button", "primary large", icon("play"), "Start the race");
  while (rows.length < (draft.layout?.entrants ?? 3)) add();

  const form = h(
    "form",
    { class: "page race-setup", oninput: refresh, onchange: refresh },
    h(
      "header",
      "muted",
      h("h1", {}, "Race"),
      h("p", {}, "Two to four agents get the same board at the same moment. Fewest moves wins, then least time."),
    ),
    h("div", "panel stack", level.element, level.play),
    h("div", "panel stack", list, h("div", "actions", more, addKey), caps.element, mixed),
    h("footer", "start-bar wrap-row panel", problem, level.missing, total, start),
  );
  form.onsubmit = () =>
    runAction(start, problem, () => startOnce(async () => `/races/${await startRace(level.read(), entrants())}`));
  draft.attach(form, () => ({ level: level.read().level, entrants: rows.length }));
  fill(main, form);
}
