/** The Review panel. A review takes a search, so it is requested only when it is first needed. */

import { throwAndReloadAfterOutage } from "../api/connection.js";
import { fill, h, onChange } from "../lib/dom.js";
import { errorMessage } from "../lib/errors.js";
import { withSheets } from "../lib/stylesheets.js";
import { linksToMove } from "../run/permalink.js";

/** @typedef {ReturnType<typeof import("./analysis.js").drawAnalysis>} Analysis */

const IN_PLAY = "A run is reviewed once it has ended. Until then, a grade would give its player the answer.";

/**
 * @param {Playback} playback
 * @param {() => Promise<Review>} fetchReview
 * @param {Child} summaryActions
 * @param {(analysis: Analysis) => void} onLoaded
 */
export function drawReviewPanel(playback, fetchReview, summaryActions, onLoaded) {
  const status = h("p", { role: "status" }, h("span", "hint", IN_PLAY));
  const summary = h("section", { class: "review-summary stack", "aria-label": "Summary" }, status, summaryActions);
  const panel = h("div", { class: "review panel", role: "group", "aria-label": "Review", tabindex: 0 });
  const graph = h("div", "graph-slot");
  /** @type {Analysis | undefined} */
  let analysis;

  const load = async () => {
    fill(status, h("span", "hint grading", "Grading the moves. This can take some seconds."));
    try {
      const review = await fetchReview();
      // Only now, since a browser never tries an import again that failed in an outage.
      const { drawAnalysis } = await withSheets("review/analysis.js", import("./analysis.js")).catch(
        throwAndReloadAfterOutage,
      );
      analysis = drawAnalysis(playback, review);
      fill(status, ...analysis.summary);
      fill(graph, analysis.graph);
      panel.append(...analysis.sections);
      onLoaded(analysis);
      playback.requestRender();
    } catch (error) {
      fill(
        status,
        h("span", "bad", `There is no review. ${errorMessage(error)} `),
        h("button", { onclick: load }, "Try again"),
      );
    }
  };
  const loadOnce = onChange(load);

  /**
   * @param {boolean} open whether the panel is in view
   * @param {boolean} needed whether another panel is waiting for the grades
   * @returns {string[] | undefined} a better move, to be drawn
   */
  const show = (open, needed) => {
    if (linksToMove(playback.timeline)) loadOnce(undefined);
    summary.hidden = !open && !playback.over && !(needed && !analysis);
    if (!summary.hidden && playback.timeline.finish) loadOnce(undefined);
    return analysis?.show(open);
  };
  return { panel, summary, graph, show };
}
