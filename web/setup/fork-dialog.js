/** Chooses who plays on from a position, and goes to that run. */

import { startOnce } from "../actions.js";
import { getStatus } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../marks.js";
import { drawAgentFields } from "./agent-fields.js";
import { openForm } from "./form.js";

/**
 * `like` may be anyone's run, so it gives neither an address nor caps: only its mode, its lessons, and whether it shows pictures.
 * @param {object} options
 * @param {string} options.title
 * @param {Child} options.intro
 * @param {EventOf<"run_started">} options.like
 * @param {(setup: AgentSetup, account?: Account) => Promise<string>} options.start gives the new run's id
 */
export async function openForkDialog({ title, intro, like, start }) {
  const agent = drawAgentFields(
    await getStatus(),
    () => (like.observation ?? "text") !== "text",
    () => like.level.family,
    like,
  );
  const content = h(
    "div",
    { class: "stack", oninput: agent.refresh, onchange: agent.refresh },
    h("p", "intro", intro),
    agent.element,
    agent.caps,
  );
  const button = h("button", { class: "primary large", autofocus: true }, icon("play"), "Start the run");
  const dialog = openForm(title, "fork-dialog", [content], button, async () => {
    const { setup, account } = agent.read();
    await startOnce(async () => `/runs/${await start(setup, account)}`);
    dialog.close();
  });
}
