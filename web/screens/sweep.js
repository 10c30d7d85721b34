/** One sweep, live while it plays. Each poll also tells the service that someone is watching. */

import { getStatus, request } from "../api/client.js";
import { ownerToken } from "../api/owner-tokens.js";
import { poll } from "../api/poll.js";
import { stopSweep } from "../api/sweeps.js";
import { drawProblem, runAction, trackNewest } from "../lib/actions.js";
import { fill, h, write } from "../lib/dom.js";
import { showError } from "../lib/errors.js";
import { count } from "../lib/format.js";
import { setTitle } from "../lib/header.js";
import { icon } from "../lib/icons.js";
import { deleteButton, publishSwitch, retention, unattendedSwitch } from "../owner/controls.js";
import { abandonButton } from "../sweeps/abandon.js";
import { drawDataFiles } from "../sweeps/data-files.js";
import { drawFailures } from "../sweeps/failures.js";
import { drawProgress, drawState } from "../sweeps/progress.js";
import { drawResults } from "../sweeps/results.js";
import { openResumeDialog } from "../sweeps/resume-dialog.js";

const [POLL_MS, IDLE_POLL_MS] = [1000, 3000];
/** Results take work, so they are asked for again only after so many times as long as they took. */
const REFRESH_FACTOR = 8;

/** Its runs take a moment to end after it does. @param {SweepSummary} sweep */
const inPlay = ({ state, workers }) => state === "running" || workers > 0;

/** Differs whenever the results may. @param {SweepSummary} sweep */
const stampOf = (sweep) =>
  [sweep.state, sweep.done, sweep.failed, sweep.abandoned, sweep.playing, inPlay(sweep)].join();

/** @param {HTMLElement} main @param {string} id */
export async function show(main, id) {
  const path = `/sweeps/${id}`;
  /** @type {[Status, Results]} */
  let [status, results] = await Promise.all([getStatus(), request(`${path}/results`)]);
  let sweep = /** @type {SweepSummary} */ (results.sweep);
  setTitle(`Sweep: ${sweep.name}`);
  const [progress, failures] = [drawProgress(), drawFailures(path)];
  const view = drawResults(
    status,
    `/api${path}/results`,
    failures.element,
    drawDataFiles(`/api${path}/data`, results.entries),
  );
  const [state, reason] = [h("span", { role: "status" }), h("p", "alert")];
  const problem = drawProblem();
  const board = h("a", { class: "button", href: `/leaderboard?suite=${sweep.suite}` }, "Leaderboard");
  const stop = h("button", "danger", icon("stop"), "Stop");
  const resume = h("button", { class: "primary", onclick: () => openResumeDialog(sweep, results.entries, refreshNow) });
  const remove = deleteButton("sweeps", id, sweep.name, () => location.replace("/leaderboard"));
  const abandon = abandonButton(id, () => refreshNow());
  const unattended = !!status.unwatched_seconds && unattendedSwitch("sweeps", sweep, status.unwatched_seconds);
  const publish = status.public && publishSwitch("sweeps", sweep, () => refreshNow());
  const startRefresh = trackNewest();
  let [stamp, due] = [stampOf(sweep), 0];

  const draw = () => {
    if (state.textContent !== drawState(sweep).textContent) fill(state, drawState(sweep));
    write(reason, sweep.reason ?? "");
    write(resume, sweep.state === "finished" ? `Retry ${count(sweep.failed - sweep.abandoned, "failure")}` : "Resume");
    [stop.hidden, stop.disabled] = [!inPlay(sweep), sweep.state !== "running"];
    [remove.hidden, resume.hidden] = [inPlay(sweep), inPlay(sweep) || sweep.done + sweep.abandoned === sweep.runs];
    abandon.hidden = inPlay(sweep) || !(sweep.failed_holding_seeds || sweep.failed_in_order);
    board.hidden = status.public && !sweep.published;
    if (unattended) unattended.hidden = !inPlay(sweep);
    progress.show(sweep);
    failures.show(results, sweep, inPlay(sweep));
  };
  /** A newer refresh, as after a press, supersedes one in flight. */
  const refresh = async () => {
    const isNewest = startRefresh();
    const latest = await request(path);
    if (!isNewest()) return;
    sweep = latest;
    draw();
    if (stampOf(sweep) === stamp || (performance.now() < due && inPlay(sweep))) return;
    const asked = performance.now();
    const fresh = await request(`${path}/results`);
    if (!isNewest()) return;
    [results, stamp, due] = [fresh, stampOf(latest), asked + REFRESH_FACTOR * (performance.now() - asked)];
    view.show(results);
    failures.show(results, sweep, inPlay(sweep));
  };
  const refreshNow = () => refresh().catch((error) => showError(problem, error));
  stop.onclick = () => runAction(stop, problem, () => stopSweep(id).then(refresh));

  const mine = !!ownerToken(id);
  const terms = `${status.public ? "Anyone with the link can watch. It ranks once it is listed." : ""} ${retention(status)}`;
  const facts = `A sweep of ${count(results.suite.levels, "level")} · version ${sweep.version}`;
  fill(
    main,
    h(
      "div",
      "page sweep",
      h(
        "header",
        {},
        h("div", {}, h("div", "title", h("h1", {}, sweep.name), state), h("p", {}, facts)),
        h(
          "div",
          "actions",
          mine && remove,
          h("a", { class: "button", href: "/sweep" }, "New sweep"),
          board,
          mine && abandon,
          mine && resume,
          mine && stop,
        ),
      ),
      problem,
      reason,
      progress.element,
      mine && !!terms.trim() && h("div", "retention wrap-row", publish, unattended, h("small", {}, terms)),
      view.element,
    ),
  );
  draw();
  view.show(results);
  refreshNow();
  const isComplete = () => !inPlay(sweep) && sweep.done === sweep.runs && stampOf(sweep) === stamp;
  poll(
    () => refresh().then(isComplete),
    () => (inPlay(sweep) ? POLL_MS : IDLE_POLL_MS),
  ).catch((error) => showError(problem, error));
}
