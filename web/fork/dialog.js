/**
 * The one dialog for forking from a board: Continue, Retry and Hand over. It starts with the run's own models, prices,
 * prompts and caps, and starts nothing on a lost board before it has said so.
 */

import { accountById, accountId, modelAccountId } from "../api/credentials.js";
import { forkRun } from "../api/start-run.js";
import { startOnce } from "../lib/actions.js";
import { fill, h, write } from "../lib/dom.js";
import { openDraft } from "../lib/drafts.js";
import { choices, openForm } from "../lib/form.js";
import { callsModel, count, dollars, priceName } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { ownExplorer } from "../run/roles.js";
import { drawAgentFields } from "../setup/agent-fields.js";
import { loadSetup } from "../setup/preferences.js";
import { checkBoard, lostText, takeOverUrl } from "./lost-board.js";
import { isSpending, keylessText, lastAgent, ownForks, ownPrice, sameSetup } from "./setup.js";

const INHERITED =
  "This run had a memory. With Memory off, the new one gets a copy of what it recalled, and keeps nothing.";
const REBUILT = "The screen is rebuilt by repeating the moves so far, and the journal says if it comes out different.";

/**
 * What the form starts with, and what to say about that. Someone else's run may raise no dollar cap, and gives no price:
 * one that is too low would let the real bill pass the cap.
 * @param {ForkOffer} offer @param {RunLimits} defaults
 * @returns {Promise<{first: FirstSetup, note?: string, model?: RunStarted}>}
 */
async function initialSetup({ start, changes, account, explorerAccount }, defaults) {
  const [last, usual, { mode, lessons }] = [await lastAgent(start), loadSetup(defaults).limits, start];
  if (!last) return { first: { mode, lessons, limits: usual } };
  const [model, same] = [last.start, sameSetup(last.start)];
  if (!callsModel(model)) {
    const { max_explorers, max_parallel, max_explorer_turns } = model.limits;
    const limits = { ...usual, max_explorers, max_parallel, max_explorer_turns };
    const remember = last.mine && !model.memory?.inherited ? model.memory?.name : undefined;
    return { first: { ...same, limits, remember, chosen: model.agent } };
  }
  const limits = { ...model.limits, ...changes };
  const explorer = ownExplorer(model);
  const first = {
    ...same,
    limits,
    chosen: account ? accountId(account) : modelAccountId(model),
    chosenExplorer: explorerAccount ? accountId(explorerAccount) : explorer && modelAccountId(explorer),
  };
  if (last.mine) return { first, model };
  const [max_cost, price] = [Math.min(limits.max_cost, usual.max_cost), ownPrice(model)];
  const explorerPrice = explorer && ownPrice(explorer);
  const notes = [
    "Someone else chose this run’s caps, and a model’s run is paid for with your key.",
    max_cost < limits.max_cost && `Their dollar cap was ${dollars(limits.max_cost)}.`,
    price && `Their price of ${priceName(price)} is not used.`,
    explorerPrice && `Their explorers’ price of ${priceName(explorerPrice)} is not used.`,
    model.prompts && "They wrote its prompts, which you can read and change below.",
  ];
  const safe = {
    ...first,
    remember: undefined,
    price: undefined,
    explorer_price: undefined,
    limits: { ...limits, max_cost, max_moves: defaults.max_moves },
  };
  return { first: safe, note: notes.filter(Boolean).join(" "), model };
}

/** Warns of a lost board, and then lets the viewer choose where to start. @param {RunStarted} start @param {Partial<Place>} asked */
function drawStart(start, asked) {
  const [warning, options] = [h("p", { class: "alert warn", role: "alert" }), h("div", { hidden: true })];
  /** @type {Place | null} */
  let before = null;
  let from = { value: "" };
  const check = async () => {
    const solvability = await checkBoard(start, asked);
    if (!solvability?.lost || warning.textContent) return;
    write(warning, lostText(solvability));
    before = solvability.before;
    if (before) {
      const drawn = choices("Start from", "from", [
        {
          value: "before",
          title: "Before the fatal move",
          detail: `${count(solvability.moves_back ?? 0, "move")} back`,
        },
        { value: "here", title: "This board", detail: "No agent can win" },
      ]);
      fill(options, drawn.element).hidden = false;
      from = drawn;
    }
    options.dispatchEvent(new Event("change", { bubbles: true }));
    warning.scrollIntoView({ block: "nearest" });
  };
  return {
    elements: [warning, options],
    check,
    warned: () => !!warning.textContent,
    place: () => (from.value === "before" && before) || asked,
  };
}

/** @param {ForkOffer} offer @param {Status} status */
export async function openDialog(offer, status) {
  const { title, intro, start, byHand = true, prepare } = offer;

  const [{ first, note, model }, forks] = await Promise.all([initialSetup(offer, status.limits), ownForks(start.run)]);
  const [spending, keyless] = [forks.find(isSpending), h("p", "hint")];
  const needsVision = () => (start.observation ?? "text") !== "text";
  const agent = drawAgentFields(status, needsVision, () => start.level.family, "read", first);
  const board = drawStart(start, offer.place);
  const [label, take] = [h("span"), h("a", "button", "Play it yourself")];
  const refresh = () => {
    agent.refresh();
    const lacking = model && !offer.account ? keylessText(model) : "";
    const theirs = first.chosenExplorer && !accountById(first.chosenExplorer);
    write(keyless, lacking && theirs ? `${lacking} Their key can be added under Explorers.` : lacking);
    keyless.hidden = !keyless.textContent;
    write(label, board.warned() && board.place() === offer.place ? "Start all the same" : "Start the run");
    take.href = takeOverUrl(start.run, board.place());
  };
  const content = h(
    "div",
    { class: "stack", oninput: refresh, onchange: refresh },
    h("p", "intro muted", intro, start.scene.live && ` ${REBUILT}`),
    spending &&
      h(
        "p",
        "alert warn",
        "A model is already continuing this run. ",
        h("a", { href: `/runs/${spending.id}` }, "Watch it"),
      ),
    ...board.elements,
    keyless,
    !!start.memory && h("p", "hint", INHERITED),
    !!note && h("p", "hint", note),
    agent.element,
    agent.caps,
  );
  const button = h("button", { class: "primary large", autofocus: true }, icon("play"), label);
  const dialog = openForm(title, "fork-dialog", [content], button, async () => {
    const [warned, { setup, ...roles }, place] = [board.warned(), agent.read(), board.place()];
    await prepare?.();
    // A game in play is not searched, so this check can find what the first could not.
    await board.check();
    if (!dialog.open || (board.warned() && !warned)) return;
    // Only now, so that a slow check in a closed dialog blocks no other start.
    await startOnce(async () => {
      const id = await forkRun(start.run, { ...setup, ...place }, roles);
      dialog.close();
      return `/runs/${id}`;
    });
  });
  const draft = openDraft(`${title} ${start.run} ${offer.place.at}`);
  draft.attach(content);
  dialog.addEventListener("close", draft.discard);
  if (byHand) button.before(h("div", "other-actions", take));
  refresh();
  // If this fails, the check at the press says why.
  board.check().catch(() => {});
}
