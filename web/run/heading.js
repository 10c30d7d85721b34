/** Which level a run is on, who plays it, and where it came from. */

import { liveTraits } from "../lib/config.js";
import { h } from "../lib/dom.js";
import { formatNumber, isByHand, lessonsName, modeName, observationName, playerName } from "../lib/format.js";
import { drawPromptsButton } from "./prompts.js";
import { explorersName, samplingFacts } from "./roles.js";

/** @param {string} family */
export function drawImported(family) {
  const [name, title] = liveTraits(family)
    ? [
        "Imported, as recorded",
        "From a file. Its journal is consistent; its screenshots and its result cannot be verified.",
      ]
    : ["Imported", "From a file. Its moves were verified; who played them cannot be."];
  return h("span", { class: "chip origin", title }, name);
}

/** The runs, race and sweep that it belongs to. Only what is here gets a link. @param {RunSummary} run @param {Fork | null} [fork] */
export function originsOf({ race, sweep, retry_of, parent, parent_stored }, fork) {
  const forked = fork ? forkName(fork) : "Fork of another run";
  const origins = [
    !!race && h("a", { href: `/races/${race}` }, "In a race"),
    !!sweep && h("a", { href: `/sweeps/${sweep}` }, "In a sweep"),
    !!retry_of && h("a", { href: `/runs/${retry_of}` }, "Follows an earlier attempt"),
    parent_stored
      ? h("a", { href: `/runs/${parent}${fork ? `#e${fork.seq}` : ""}` }, forked)
      : !!parent && "Forked from a run that is not here",
  ];
  return origins.filter(Boolean);
}

/** @param {Fork} fork */
const forkName = ({ seq }) => `Forked from event ${formatNumber(seq)}`;

/**
 * @param {Timeline} timeline @param {boolean} imported
 * @param {Child[]} [origins] an exported file has no other run to link to
 */
export function drawHeading(timeline, imported, origins) {
  const { start } = timeline;
  const { level, observation, fork, roles } = start;
  const places = (origins ?? (fork ? [forkName(fork)] : [])).map((origin) => h("span", "chip origin", origin));
  const chips = h("p", "wrap-row", drawPromptsButton(start), ...places, imported && drawImported(level.family));
  /** @type {HTMLElement[]} */
  let facts = [];
  timeline.watchPlayer(() => {
    const { player } = timeline;
    const sight = !isByHand(player) && observationName(level.family, observation);
    for (const fact of facts) fact.remove();
    const lead = [playerName(player), ...samplingFacts(roles.lead?.sampling)].join(", ");
    const memory = start.memory && `With memory: ${start.memory.name}`;
    facts = [lead, explorersName(start, false), modeName(player), sight, lessonsName(player), memory].flatMap((fact) =>
      fact ? h("span", "chip", fact) : [],
    );
    chips.prepend(...facts);
  });
  return h("div", "heading wrap-row", h("h1", {}, level.title), chips);
}
