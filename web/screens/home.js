/** What the arcade is, a run in one click, and the levels. `?level=ID` opens that level. */

import { getStatus } from "../api/client.js";
import { accounts } from "../api/credentials.js";
import { getLevels } from "../api/levels.js";
import { poll } from "../api/poll.js";
import { startRun } from "../api/start-run.js";
import { drawThumbnail } from "../levels/card.js";
import { drawGallery } from "../levels/gallery.js";
import { familyOf } from "../levels/ids.js";
import { drawProblem, startOnce, taskButton } from "../lib/actions.js";
import { fill, h, write } from "../lib/dom.js";
import { showError } from "../lib/errors.js";
import { badge, icon, pixelText } from "../lib/icons.js";
import { withSheets } from "../lib/stylesheets.js";
import { askForKey } from "../setup/key-dialog.js";
import { findLevel } from "../setup/level-fields.js";
import { openPicker } from "../setup/picker.js";
import { drawQuickStart } from "../setup/quick-start.js";

const SANDBOXES = { docker: "Docker", wasm: "WebAssembly", none: "" };

/** Says which sandbox runs helpers, and keeps asking while it is being built. @param {SandboxStatus} sandbox */
function drawSandbox(sandbox) {
  const element = h("p", { role: "status" });
  /** @param {SandboxStatus} current */
  const show = ({ name, state, detail }) => {
    const texts = {
      ready: `Helpers run in a ${SANDBOXES[name]} sandbox.`,
      preparing: `Preparing the sandbox; a run started now will wait for it. ${detail}`,
      unavailable: `There is no sandbox, so helpers cannot run. ${detail}`,
    };
    element.className = `sandbox hint ${state}`;
    write(element, texts[state]);
    return state !== "preparing";
  };
  if (!show(sandbox)) poll(async () => show((await getStatus()).sandbox), 1000);
  return element;
}

/** @param {Child[]} marks @param {string} title @param {string} text */
const role = (marks, title, text) =>
  h("li", {}, h("div", { class: "role-icons", "aria-hidden": "true" }, ...marks), h("h2", {}, title), h("p", {}, text));

/** @param {number} colour @param {string} href @param {string} title @param {string} text */
function screenLink(colour, href, title, text) {
  const name = [pixelText(title), h("span", "visually-hidden", `${title}: `)];
  return h("li", {}, h("a", { class: `muted panel who-${colour}`, href }, ...name, text));
}

function drawOwnAgent() {
  /** @param {string} name @param {string} line */
  const way = (name, line) => h("div", {}, h("dt", "muted", name), h("dd", {}, h("code", {}, line)));
  const browser = document.modelContext ? " This browser’s own agent can play too, right on the page." : "";
  const pitch = `Any MCP client can play here, with no API key. Connect it, and ask it for a link to watch.${browser}`;
  return h(
    "section",
    { class: "own-agent wrap-row panel", id: "own-agent" },
    h("div", {}, h("h2", {}, "Bring your own agent"), h("p", {}, pitch)),
    h(
      "dl",
      {},
      way("This arcade, over HTTP", `${location.origin}/mcp`),
      way("Or your own, on stdio", "/PATH/TO/arcade mcp"),
    ),
  );
}

/** @param {HTMLElement} main */
export async function show(main) {
  const [status, levels] = await Promise.all([getStatus(), getLevels()]);
  const featured = levels.find((level) => level.id === status.featured) ?? levels[0];
  const problem = drawProblem();
  /** @param {string} level @param {Mode} [mode] */
  const startPlanner = (level, mode) =>
    startOnce(async () => `/runs/${await startRun({ level, agent: "planner", mode })}`);
  const watch = taskButton("primary large", problem, () => startPlanner(status.featured), icon("play"), "Watch a run");
  const { web_task, first_person } = status.showcase;
  const canBrowse = status.families.some(({ name, problem }) => name === familyOf(web_task) && !problem);
  const browse =
    canBrowse && taskButton("inline", problem, () => startPlanner(web_task, "solo"), "See it use a web page");
  const walk = taskButton("inline", problem, () => startPlanner(first_person), "See it in 3D");
  const bring = h("button", "large", icon("key"), "Use your own model");
  bring.onclick = async () => {
    if (accounts().length || (await askForKey())) openPicker(status, levels, featured);
  };

  const pitch = h(
    "div",
    "pitch stack",
    h("h1", {}, "Watch an AI agent ", h("em", {}, "work it out.")),
    h(
      "p",
      "lede muted",
      "A lead agent takes on a puzzle, sends explorers down different routes and runs code to test its ideas. " +
        "You see every move, every plan and every cent.",
    ),
    h("div", "actions", watch, bring),
    problem,
    h("p", "hint", "No key needed: the planner uses no model. ", browse, browse && " · ", walk),
  );
  const keyBox = drawQuickStart(status.limits, featured, () => openPicker(status, levels, featured));
  const start = { class: "stretched", "aria-label": `Start ${featured.title}`, onclick: () => watch.click() };
  const featuredCard = h(
    "div",
    "featured-level pressable",
    h("div", "marquee flex-row spread", pixelText("Up next"), h("button", start, featured.title)),
    drawThumbnail(featured),
    h("div", "control-panel flex-row", h("i", "stick"), pixelText("Press start"), h("i", "who-1"), h("i", "who-2")),
  );
  const { spotlight } = status.showcase;
  const links = h(
    "ul",
    "screen-links",
    screenLink(1, "/race", "Race", "Up to four agents or modes on one level, side by side."),
    screenLink(2, `/play?level=${featured.id}`, "Play", "Try the level yourself, then see how an agent does."),
    screenLink(3, `/?level=${spotlight.level}`, spotlight.title, spotlight.blurb),
    screenLink(4, "/teach", "Teach", "Watch four classic searches spread. Made for a projector."),
    screenLink(1, "/runs", "Study", "Replay any run, and find the move where it went wrong."),
    screenLink(2, "/leaderboard", "Rank", "Benchmark models, or your own agent, on the same levels."),
  );
  const roles = h(
    "ul",
    "roles",
    role([badge("lead")], "One lead", "Only its moves change the real board, and the rules check each one."),
    role(
      [1, 2, 3, 4].map((n) => badge(`explorer-${n}`)),
      "Explorers in parallel",
      "Each tries a route on its own copy. Its claim is replayed before anyone trusts it.",
    ),
    role(
      [h("code", {}, ">>>")],
      "Helpers in a sandbox",
      "Any of them can write Python. The code and its output go in the journal.",
    ),
  );
  /** @param {string} id */
  const open = async (id) => {
    const { level, asVariant } = await findLevel(status.families, id);
    openPicker(status, levels, level, asVariant);
  };
  const gallery = drawGallery(status, levels, (level, asVariant) => openPicker(status, levels, level, asVariant), open);
  const ownAgent = drawOwnAgent();
  const inPlay = h("section", { class: "in-play panel", "aria-label": "Still in play", hidden: true });
  withSheets("owner/in-play.js", import("../owner/in-play.js"))
    .then(({ showInPlay }) => showInPlay(inPlay))
    .catch(() => {});
  const hero = h("div", "hero", pitch, keyBox, featuredCard);
  fill(main, h("div", "page home", inPlay, hero, gallery, links, roles, ownAgent, drawSandbox(status.sandbox)));
  // It did not exist when the browser looked for the anchor.
  if (location.hash === `#${ownAgent.id}`) ownAgent.scrollIntoView();
  const linked = new URLSearchParams(location.search).get("level");
  if (linked) await open(linked).catch((error) => showError(problem, error));
}
