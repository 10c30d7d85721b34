/** The form that pairs the extension with an arcade. */

import { serviceAddress } from "../service.js";
import { attempt, el, field, problemLine } from "./dom.js";

const UNPAIRED = { address: "http://127.0.0.1:8420", token: "" };

/** @param {(pairing: TabPairing) => Promise<void>} connect @param {TabPairing} last @param {string} failure why that one did not work */
export function drawPairing(connect, last = UNPAIRED, failure = "") {
  const address = el("input", { value: last.address, required: true, spellcheck: false });
  const token = el("input", { value: last.token, required: true, type: "password", autocomplete: "off" });
  const [submit, problem] = [el("button", "primary", failure ? "Try again" : "Pair"), problemLine()];
  problem.append(failure);
  const form = el(
    "form",
    "form",
    el("h1", {}, failure ? "Cannot use your arcade" : "Pair with your arcade"),
    el(
      "p",
      "soft",
      "Start it with ",
      el("code", {}, "arcade serve"),
      ". Then ",
      el("code", {}, "arcade extension"),
      " prints its address and token.",
    ),
    field("Address", address),
    field("Pairing token", token),
    problem,
    submit,
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(submit, problem, async () =>
      connect({ address: serviceAddress(address.value), token: token.value.trim() }),
    );
  };
  return form;
}
