/** One thing at full size, in a dialog: what a player saw, a helper beside its output, or a picture. */

import { fill, fold, h } from "../../lib/dom.js";
import { branchName, count, duration } from "../../lib/format.js";
import { badge, icon } from "../../lib/icons.js";
import { drawPython } from "../python.js";
import { HELPER_ENDS } from "../status-text.js";

/** @param {Child[]} title @param {Child[]} body */
function open(title, ...body) {
  const close = h("button", { class: "quiet", "aria-label": "Close", onclick: () => dialog.close() }, icon("close"));
  const dialog = h(
    "dialog",
    { class: "detail-dialog", "aria-labelledby": "detail-title", onclose: () => dialog.remove() },
    h("header", {}, h("h2", { id: "detail-title" }, ...title), close),
    ...body,
  );
  dialog.onclick = ({ target }) => target === dialog && dialog.close();
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {string} label @param {Child[]} children */
const pane = (label, ...children) =>
  h("div", { class: "detail-pane", tabindex: 0, role: "group", "aria-label": label }, ...children);

/** @param {PictureRef} picture @param {PictureUrl} pictureUrl */
function drawPicture({ hash, label }, pictureUrl) {
  const caption = h("figcaption", "hint", label);
  const image = h("img", { src: pictureUrl(hash), alt: label || "Picture", loading: "lazy" });
  image.onload = () => caption.append(` · ${image.naturalWidth} × ${image.naturalHeight} pixels`);
  return h("figure", {}, image, caption);
}

/** @param {string} who @param {{text: string, pictures: PictureRef[]}} message @param {PictureUrl} pictureUrl */
const drawMessage = (who, { text, pictures }, pictureUrl) =>
  h(
    "section",
    "message",
    h("h3", {}, who),
    text !== "" && h("pre", {}, text),
    pictures.length > 0 && h("div", "figures", ...pictures.map((picture) => drawPicture(picture, pictureUrl))),
  );

/** @param {EventOf<"replied">} reply */
const drawReply = ({ call, text, tool_calls: calls }) =>
  h(
    "section",
    "message reply",
    h("h3", {}, `The model’s reply to call ${call}`),
    text !== "" && h("pre", {}, text),
    ...calls.map((one) => h("pre", {}, h("b", {}, one.name), ` ${one.arguments}`)),
  );

/** @param {Record<string, any>} tool */
const drawTool = ({ name, description, schema }) =>
  h(
    "section",
    "message",
    h("h3", {}, name),
    h("pre", {}, description),
    fold("Arguments", () => [h("pre", {}, JSON.stringify(schema, null, 2))]),
  );

/** @param {EventOf<"prompted">} prompt @param {Timeline} timeline @param {PictureUrl} pictureUrl */
function showCall(prompt, timeline, pictureUrl) {
  const earlier = timeline.branch(prompt.branch).timedEvents.flatMap(({ event }) => {
    return (event.type === "prompted" || event.type === "replied") && event.seq <= prompt.seq ? [event] : [];
  });
  // A full context starts a new conversation, and the model sees nothing of the old one.
  const conversation = earlier.slice(
    earlier.findLastIndex((event) => event.type === "prompted" && event.system !== null),
  );
  const opening = /** @type {EventOf<"prompted">} */ (conversation[0]);

  const asked = conversation.flatMap((event) => (event.type === "replied" ? event.tool_calls : []));
  /** @param {EventOf<"prompted">["messages"][number]} message */
  const speaker = ({ answers, is_error }) =>
    answers
      ? `${is_error ? "Error from" : "Result of"} ${asked.findLast(({ id }) => id === answers)?.name ?? "a tool"}`
      : "From the arcade";
  /** @param {typeof conversation[0]} event */
  const drawTurn = (event) =>
    event.type === "replied"
      ? [drawReply(event)]
      : event.messages.map((message) => drawMessage(speaker(message), message, pictureUrl));
  const system = () => drawMessage("System prompt", { text: opening.system ?? "", pictures: [] }, pictureUrl);
  const retry = h("p", {}, "Nothing was added: this call tries the one before it again.");
  const secret = h("p", "hint", "The model’s private reasoning goes back to its provider, and is never recorded.");
  /** @type {Record<string, () => Child[]>} */
  const views = {
    "New in this call": () => (prompt.messages.length ? drawTurn(prompt) : [retry]),
    "Whole conversation": () => [system(), ...conversation.flatMap(drawTurn), secret],
    "System prompt": () => [system()],
    [count(opening.tools?.length ?? 0, "tool")]: () => (opening.tools ?? []).map(drawTool),
  };
  const content = pane("The exact text and pictures");
  const buttons = Object.keys(views).map((name) => h("button", { onclick: () => choose(name) }, name));
  const choose = (/** @type {string} */ name) => {
    for (const button of buttons) button.setAttribute("aria-pressed", String(button.textContent === name));
    fill(content, ...views[name]()).scrollTop = 0;
  };
  choose("New in this call");
  const place = h("small", {}, `${branchName(prompt.branch)} · turn ${prompt.turn} · call ${prompt.call}`);
  open([badge(prompt.branch), "What the model saw", place], h("div", "views", ...buttons), content);
}

/** @param {EventOf<"helper_started" | "helper_finished">} event @param {Timeline} timeline */
function showHelper({ helper, branch }, timeline) {
  const events = timeline.branch(branch).timedEvents.map((timed) => timed.event);
  const [start, end] = /** @type {[EventOf<"helper_started">, EventOf<"helper_finished">?]} */ (
    events.filter((event) => "helper" in event && event.helper === helper)
  );
  const ending = end ? `${HELPER_ENDS[end.status]} · ${duration(end.seconds)}` : "No output yet";
  open(
    [badge(branch), `Helper ${helper}`, h("small", {}, `${branchName(branch)} · ${start.sandbox} sandbox`)],
    h(
      "div",
      "side-by-side",
      pane("Code", h("h3", {}, "Code"), drawPython(start.code)),
      pane(
        "Output",
        h("h3", end && end.status !== "ok" ? "bad" : "", ending),
        end && (end.output ? h("pre", {}, end.output) : h("p", "hint", "It printed nothing.")),
      ),
    ),
  );
}

/** @param {RunEvent} event a call, an observation or a helper @param {Timeline} timeline @param {PictureUrl} pictureUrl */
export function showEvent(event, timeline, pictureUrl) {
  if (event.type === "prompted") showCall(event, timeline, pictureUrl);
  else if (event.type === "helper_started" || event.type === "helper_finished") showHelper(event, timeline);
  else if (event.type === "observed") {
    const place = h("small", {}, `${branchName(event.branch)} · revision ${event.revision}`);
    open(
      [badge(event.branch), "What the player saw", place],
      pane("Observation", drawMessage("Observation", event, pictureUrl)),
    );
  }
}

/** A browser does not open a `data:` address as a page. @param {PictureRef} picture @param {PictureUrl} pictureUrl */
export function showPicture(picture, pictureUrl) {
  open([picture.label || "Picture"], pane("The picture at full size", drawPicture(picture, pictureUrl)));
}
