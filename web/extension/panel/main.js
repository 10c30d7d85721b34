/** The panel's three screens, in turn: pairing, setting up a run, and the run. */

import { Service } from "../service.js";
import { drawPairing } from "./pairing.js";
import { drawRun } from "./run-view.js";
import { drawSetup } from "./setup.js";

/** @param {HTMLElement} screen */
const show = (screen) => document.querySelector("main")?.replaceChildren(screen);

/** @param {TabPairing} pairing */
async function connect(pairing) {
  const service = new Service(pairing);
  const setup = await service.setup();
  const { pairing: before } = await chrome.storage.local.get("pairing");
  if (before?.address !== pairing.address) await chrome.storage.session.clear(); // The key was for the other arcade.
  await chrome.storage.local.set({ pairing });
  const form = drawSetup(service, setup, unpair, (order) => show(drawRun(service, order, back)));
  /** @param {string} problem */
  function back(problem) {
    form.problem.textContent = problem;
    show(form.element);
    if (problem) form.problem.scrollIntoView({ block: "center" });
  }
  show(form.element);
}

async function unpair() {
  await Promise.all([chrome.storage.local.clear(), chrome.storage.session.clear()]);
  location.reload();
}

const { pairing } = await chrome.storage.local.get("pairing");
if (pairing) await connect(pairing).catch((error) => show(drawPairing(connect, pairing, error.message)));
else show(drawPairing(connect));
