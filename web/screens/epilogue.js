/** What follows a finished run: its review in brief, ways to play on, and its files. */

import { exportUrl, forkRun, getReview, getStatus } from "../api.js";
import { fill, h, write } from "../dom.js";
import { accountFor } from "../keys.js";
import { count, dollars, figure, isModel, playerName, sentence } from "../words.js";

/** @type {(Outcome | undefined)[]} */
const CUT_SHORT = ["interrupted", "stopped"];

/**
 * Who would play a fork, and under what cap. A fork gets the service's default caps, and none of its parent's.
 * @param {EventOf<"run_started">} start
 * @param {Account | undefined} account
 */
async function terms(start, account) {
  if (!account) {
    const why = isModel(start.agent) ? ` This tab holds no key for ${playerName(start)}.` : "";
    return `The planner plays on: no model, nothing to pay.${why}`;
  }
  const { limits } = await getStatus();
  const priced = account.catalog.models.some(({ id, price }) => price && start.agent === `${account.provider}:${id}`);
  const [cost, tokens] = [dollars(limits.max_cost), count(limits.max_tokens, "token")];
  const cap = priced ? `${cost} and ${tokens}` : `${tokens}, and of ${cost} only if its price is known`;
  return `${playerName(start)} plays on with this tab’s key, under a new cap of ${cap}.`;
}

/**
 * It asks for the review when the playback is first over, since a review is a search.
 * @param {import("../run/playback.js").Playback} playback
 * @returns {{element: HTMLElement, reviewed: Promise<Review>}}
 */
export function drawEpilogue(playback) {
  const { timeline } = playback;
  const { start } = timeline;
  const [summary, actions, small] = [h("p", { role: "status" }), h("div", "actions"), h("p", "hint terms")];
  const problem = h("p", { class: "alert bad", role: "alert" });
  const files = h(
    "small",
    {},
    "Export ",
    h("a", { href: exportUrl(start.run), download: true }, "JSON Lines"),
    " or ",
    h("a", { href: exportUrl(start.run, "atif"), download: true }, "ATIF"),
  );
  const element = h(
    "section",
    { class: "epilogue panel", "aria-label": "Review", hidden: true },
    h("header", {}, h("h2", {}, "Review"), files),
    summary,
    actions,
    small,
    problem,
  );
  const account = accountFor(start);

  /** One click may spend money, so a button comes only with its terms. @param {string} label @param {ForkRequest} fork */
  const offer = async (label, fork) => {
    write(small, await terms(start, account));
    const button = h("button", fork.at ? "primary" : {}, label);
    button.onclick = async () => {
      const buttons = actions.querySelectorAll("button");
      for (const one of buttons) one.disabled = true;
      write(problem, "");
      try {
        location.assign(`/runs/${await forkRun(start.run, account ? fork : { ...fork, agent: "planner" }, account)}`);
        // They stay off while the page leaves, so that a second click starts no second run.
        await new Promise((back) => addEventListener("pageshow", back, { once: true }));
      } catch (error) {
        complain(error);
      }
      for (const one of buttons) one.disabled = false;
    };
    actions.append(button);
  };
  /** @param {unknown} error */
  const complain = (error) => write(problem, sentence(error));

  /** @param {NonNullable<Review["fatal"]>} fatal */
  const linkTo = ({ number, seq }) => {
    // An address that already names the event does not change, so the screen would not hear of the click.
    const onclick = () => location.hash === `#e${seq}` && playback.seek(timeline.beats[seq - 1].time, false);
    return h("a", { href: `#e${seq}`, onclick }, `See move ${figure(number)}`);
  };

  /** @param {(review: Review) => void} deliver */
  const review = async (deliver) => {
    fill(summary, h("span", "hint", "Grading the moves. This can take some seconds."));
    try {
      const found = await getReview(start.run);
      fill(summary, found.summary, " ", found.fatal && linkTo(found.fatal));
      deliver(found);
      if (found.fatal) offer("Retry from before the fatal move", { at: "fatal" }).catch(complain);
    } catch (error) {
      const again = h("button", { onclick: () => review(deliver) }, "Try again");
      fill(summary, h("span", "bad", `There is no review. ${sentence(error)} `), again);
    }
  };

  let opened = false;
  const reviewed = new Promise((deliver) =>
    playback.watch(() => {
      if (opened || !playback.over) return;
      opened = true;
      if (CUT_SHORT.includes(timeline.finish?.event.outcome)) offer("Continue", {}).catch(complain);
      review(deliver);
    }),
  );
  return { element, reviewed };
}
