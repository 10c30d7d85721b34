/** Formats numbers, names and outcomes. */

import { CONFIG, liveTraits, providerNamed } from "./config.js";

export const LEAD = "lead";

/** @type {Record<Outcome, string>} */
export const OUTCOMES = {
  solved: "Solved",
  claimed: "Unchecked claim",
  gave_up: "Gave up",
  out_of_budget: "Out of budget",
  stopped: "Stopped",
  failed: "Failed",
  interrupted: "Interrupted",
};

/** @type {Record<Mode, {title: string, detail: string}>} */
export const MODES = {
  team: { title: "Team", detail: "Explorers and code" },
  explorers: { title: "Explorers", detail: "No code" },
  helpers: { title: "Helpers", detail: "Code, no explorers" },
  solo: { title: "Solo", detail: "No help at all" },
};

/** @param {Mode} mode */
export const hasExplorers = (mode) => mode === "team" || mode === "explorers";

/** @param {Mode} mode */
export const hasHelpers = (mode) => mode === "team" || mode === "helpers";

/** @type {Record<Observation, {title: string, fact: string}>} */
export const OBSERVATIONS = {
  text: { title: "Text", fact: "Sees text" },
  picture: { title: "A picture", fact: "Sees pictures" },
  both: { title: "Both", fact: "Sees text and pictures" },
};

/** A live family has its own words for them. @param {string} family @returns {typeof OBSERVATIONS} */
export function observationsOf(family) {
  const name = liveTraits(family)?.text_name;
  if (!name) return OBSERVATIONS;
  return {
    text: { title: name[0].toUpperCase() + name.slice(1), fact: `Sees the ${name}` },
    picture: { title: "Screenshot", fact: "Sees screenshots" },
    both: { title: "Both", fact: `Sees the ${name} and screenshots` },
  };
}

/** What a branch plays on. @param {Scene} scene */
export const boardNoun = ({ live }) => (live ? "screen" : "board");

/** How a run's agent sees the board. @param {string} family @param {Observation} [observation] absent from older runs */
export function observationName(family, observation) {
  return family.endsWith("-cursor") ? "By cursor" : observation && observationsOf(family)[observation].fact;
}

/** @param {{lessons?: boolean}} run */
export const lessonsName = ({ lessons }) => lessons === false && "No lessons";

/** An agent is `NAME`, `PROVIDER:MODEL` or `NAME@PROVIDER:MODEL`. A part that it lacks is empty. @param {string} agent */
export function splitAgent(agent) {
  const [, name = "", provider, model] = /^(?:([^:@]*)@)?([^:]*):(.*)$/s.exec(agent) ?? ["", agent, "", ""];
  return { name, provider, model };
}

/** Whether the arcade calls a model for it, on its own or for a plug-in agent. @param {{agent: string}} run */
export const callsModel = ({ agent }) => !!splitAgent(agent).provider;

/** Whether a person, or an agent that the arcade does not drive, calls the tools. @param {{agent_kind: AgentKind}} run */
export const isExternal = ({ agent_kind }) => agent_kind === "external";

/** @typedef {{agent: string, agent_kind?: AgentKind, agent_name?: string | null, played_by?: PlayedBy | null}} Player a model unless it says */

/** Whether it is a person's game, with no agent in it. @param {Player} run */
export const isByHand = ({ played_by }) => played_by === "person";

/** A mode says what an agent may use, so a person's own game has none. @param {Player & {mode: Mode}} run */
export const modeName = (run) => !isByHand(run) && `${MODES[run.mode].title} mode`;

const EXTERNAL_PLAYERS = {
  person: "Played by hand",
  both: "Played by hand, with an agent",
  agent: "Played from outside",
};

/** @param {Player} run */
export function agentName({ agent, agent_kind, agent_name, played_by }) {
  if (agent_name) return `${agent_name} · self-declared${played_by === "both" ? ", with a person" : ""}`;
  if (agent_kind === "external") return EXTERNAL_PLAYERS[played_by ?? "agent"];
  if (agent_kind === "planner") return "Planner · no model";
  const { name, provider, model } = splitAgent(agent);
  const who = agent_kind === "plugin" ? `${name} plug-in` : name;
  if (!provider) return agent_kind === "plugin" ? `${who} · no model` : who;
  const title = providerNamed(provider)?.title;
  return (who && `${who} with `) + (title ? `${model} · ${title}` : `${provider}:${model}`);
}

/** " at HOST", or nothing for a provider's own address. @param {string | null | undefined} baseUrl */
export function atHost(baseUrl) {
  const host = baseUrl && (URL.canParse(baseUrl) ? new URL(baseUrl).host : baseUrl);
  const official = CONFIG.providers.some(({ address }) => address && new URL(address).host === host);
  return host && !official ? ` at ${host}` : "";
}

/**
 * Any server can answer to a model's name, so an unusual address is part of who played.
 * @param {Player & {base_url: string | null}} run
 */
export const playerName = (run) => agentName(run) + atHost(run.base_url);

/** An explorer's number; the lead's is 0. @param {string} branch */
export const branchNumber = (branch) => Number(/\d+$/.exec(branch)?.[0] ?? 0);

/** @param {string} branch */
export const branchName = (branch) => (branch === LEAD ? "Lead" : `Explorer ${branchNumber(branch)}`);

/** An id that people can type is shown as it is. An upload's is only a hash. @param {string} id */
export const levelLabel = (id) => (/^[^/]+\/own-/.test(id) ? "Uploaded level" : id);

const NUMBER = new Intl.NumberFormat("en-US");

/** @param {number} value */
export const formatNumber = (value) => NUMBER.format(value);

/** @param {number} part @param {number} whole */
export const outOf = (part, whole) => `${formatNumber(part)} of ${formatNumber(whole)}`;

/** Those that are not empty, on one line. @param {unknown[]} facts */
export const joinFacts = (...facts) => facts.filter(Boolean).join(" · ");

/** @param {number} amount @param {string} noun */
export const count = (amount, noun) => `${formatNumber(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/** @param {number} length @param {Metric} metric */
export const formatLength = (length, metric) =>
  `${formatNumber(length)} ${length === 1 ? metric.replace(/(?<=[cs]h|ss|x)es$|s$/, "") : metric}`;

/** In moves, if that is known. @param {Pars} par */
export function parName({ moves, ...others }) {
  if (moves !== undefined) return `Par ${formatNumber(moves)}`;
  const [metric, length] = Object.entries(others)[0] ?? [];
  return length === undefined ? "Par unknown" : `Par ${formatLength(length, metric)}`;
}

/**
 * What is proved of a length: "12", "12 to 30", "at least 12" or "at most 30". Empty with neither bound.
 * @param {Bounds} bounds @param {Metric} [metric] its unit, if that is to be named
 */
export function formatBounds({ lower_bound: lower, upper_bound: upper }, metric) {
  const last = (/** @type {number} */ length) => (metric ? formatLength(length, metric) : formatNumber(length));
  if (typeof upper !== "number") return lower ? `at least ${last(lower)}` : "";
  if (lower === upper) return last(upper);
  return `${lower ? `${formatNumber(lower)} to` : "at most"} ${last(upper)}`;
}

/** Only all reads as 100%, and only none as 0%. @param {number} share */
export function percent(share) {
  const whole = Math.round(100 * share);
  return `${share > 1e-9 && share < 1 - 1e-9 ? Math.min(99, Math.max(1, whole)) : whole}%`;
}

/** @param {number} bytes */
export const megabytes = (bytes) => `${Number((bytes / 2 ** 20).toFixed(1))}\u00a0MB`;

/** @type {Record<string, string>} */
const ARROWS = { l: "←", u: "↑", r: "→", d: "↓" };

/** @param {string} move */
export const moveName = (move) => ARROWS[move.toLowerCase()] ?? move;

/** Steps such as `rrrd` as arrows: "→×3 ↓". @param {string} steps */
export const formatSteps = (steps) =>
  (steps.toLowerCase().match(/(.)\1*/g) ?? [])
    .map((run) => (run.length > 2 ? `${ARROWS[run[0]]}×${run.length}` : ARROWS[run[0]].repeat(run.length)))
    .join(" ");

/** Moves as one text. @param {string[]} moves */
export const joinMoves = (moves) => moves.join(moves.some((move) => move.includes(" ")) ? "; " : " ");

/** @param {MoveDescription} description */
export const descriptionText = ({ action, outcome, finds }) =>
  [`${action}.`, outcome, ...finds.map((find) => `${find}.`)].join(" ");

/** Only in a run that is played from outside can it be either. @param {Mover} by @param {boolean} external */
export const moverName = (by, external) => external && (by === "person" ? "by a person" : "by the agent");

/** @param {Drag} drag */
export const dragName = ([x0, y0, x1, y1]) => `(${x0}, ${y0}) → (${x1}, ${y1})`;

/** Neither an unknown cost nor a tiny one may read as free. @param {number | null} amount */
export function dollars(amount) {
  if (amount === null) return "unknown";
  if (amount > 0 && amount < 0.0001) return "<$0.0001";
  return `$${amount.toFixed(amount < 1 ? 4 : 2).replace(/(\.\d\d)00$/, "$1")}`;
}

/** A cost that rests on an assumed price is an upper bound. @param {number | null} amount @param {boolean} [atMost] */
export const costName = (amount, atMost) => `${atMost && amount ? "at most " : ""}${dollars(amount)}`;

/** @typedef {Pick<Price, "input" | "output"> & Partial<Price>} Rates */

/** @param {Rates} price */
export const priceName = ({ input, output, source }) =>
  `${source === "assumed" ? "at most " : ""}${dollars(input)} in and ${dollars(output)} out per million tokens`;

/** @param {Rates | null | undefined} price none when it is not known yet */
function priceClause(price) {
  if (!price) return "costs its listed price, or else a cautious one is assumed";
  if (price.source === "free") return "is free, on a local server with no key";
  if (price.source === "assumed") return `has no listed price, and is assumed to cost ${priceName(price)}`;
  return `costs ${priceName(price)}${price.source === "user" ? ", at a user’s price" : ""}`;
}

/** @param {Rates | null | undefined} lead @param {Rates | null} explorer */
export const rolePrices = (lead, explorer) =>
  `The lead’s model ${priceClause(lead)}. The explorers’ model ${priceClause(explorer)}.`;

/** A cap or a wait, with no unit that is zero: "3 h", "1 min 30 s". @param {number} seconds */
export function timeSpan(seconds) {
  const whole = Math.ceil(seconds);
  const parts = Object.entries({ h: Math.floor(whole / 3600), min: Math.floor(whole / 60) % 60, s: whole % 60 });
  return parts.flatMap(([unit, amount]) => (amount ? `${amount} ${unit}` : [])).join(" ") || "0 s";
}

/** As a stopwatch shows it. @param {number} seconds */
export const stopwatch = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds) % 60).padStart(2, "0")}`;

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  if (seconds >= 3600) return timeSpan(seconds - (seconds % 60));
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} timestamp */
export const formatDate = (timestamp) => WHEN.format(new Date(timestamp));
