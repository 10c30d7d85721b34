/** What leaves the builder: a file, a game, a run for an agent, or a link for a class. */

import { inFamily, playUrl } from "../levels/ids.js";
import { sendFile } from "../levels/upload-cache.js";
import { startOnce, taskButton } from "../lib/actions.js";
import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { FAMILY } from "./api.js";
import { asText, indented } from "./json.js";
import { idFrom } from "./references.js";

/** Milliseconds for the browser to begin saving. */
const SAVING = 60_000;

/** @param {RoomDraft} draft */
const fileName = (draft) => `${idFrom(draft, asText(draft.root.get("title")), "room", [])}.json`;

/** @param {RoomDraft} draft */
export function exportFile(draft) {
  const readable = indented(draft.root);
  // Indenting must not take a file past the size that an upload may have.
  const text = readable.length > draft.format.max_bytes ? draft.text : readable;
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  h("a", { href, download: fileName(draft) }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING);
}

/**
 * @param {Status} status @param {RoomDraft} draft @param {HTMLElement} problem @param {HTMLElement} notice
 * @param {() => Promise<void>} requireFinishable
 */
export function drawPlayButtons(status, draft, problem, notice, requireFinishable) {
  const upload = async () => {
    await requireFinishable();
    const stored = await sendFile(status, new File([draft.text], fileName(draft)), FAMILY).catch((error) => {
      if (error.name !== "QuotaExceededError") throw error;
      throw new Error("This browser’s storage is full, so no game can start. Delete a room that you do not need.");
    });
    return stored.levels[0].id;
  };
  /** @param {string} name the class @param {(level: string) => string} address @param {Child[]} label */
  const goButton = (name, address, ...label) =>
    taskButton(name, problem, () => startOnce(async () => address(await upload())), ...label);
  const share = async () => {
    const link = h("input", {
      readonly: true,
      "aria-label": "Link to this version",
      value: location.origin + playUrl(await upload()),
    });
    fill(notice, "Anyone who can reach this arcade can play this version at:", link);
    link.select();
  };
  const variants = status.families.filter(({ base }) => base === FAMILY);
  return [
    taskButton("", problem, share, icon("link"), "Link"),
    goButton("", (level) => `/?${new URLSearchParams({ level })}`, "Give to an agent"),
    ...variants.map(({ name, title }) =>
      goButton("", (level) => playUrl(inFamily(level, name)), name.endsWith("-3d") ? "Play in 3D" : `Play: ${title}`),
    ),
    goButton("primary", playUrl, icon("play"), "Play"),
  ];
}
