/** Offers the service's MCP tools to the browser's own agent. Those that play act on the board in view. */

import { ApiError } from "../api/client.js";
import { ownerToken, storeTicket } from "../api/owner-tokens.js";
import { errorMessage } from "../lib/errors.js";
import { Game } from "../play/game.js";
import { callTool, listTools } from "./client.js";
import { followHistory, mountGame } from "./mount-game.js";

/** The page supplies these, so the agent never sees them. */
const SECRET_FIELDS = ["run", "owner_token", "agent_token"];
/** Where this browser stores the secret that puts its agents' runs in its own leaderboard rows. */
const AGENT_TOKEN = "arcade.agent-token";
const NO_BOARD = "This screen has no board to play on. Call start_run with a level from list_levels.";
const IN_DOUBT = "The call may have got through. Observe the board before you go on.";

/** @template T @param {Record<string, T>} fields */
const withoutSecrets = (fields) =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => !SECRET_FIELDS.includes(key)));

/** @param {string} text @returns {Block} */
const say = (text) => ({ type: "text", text });

/** @param {string} text @returns {Reply} */
const refusal = (text) => ({ content: [say(text)], facts: { ok: false } });

/** @param {string} name @param {object} input @returns {Promise<Reply>} */
async function play(name, input) {
  if (!Game.inView) return refusal(NO_BOARD);
  const { answer, shown } = await Game.inView.runAgentCall((run) =>
    callTool(name, { ...input, run, owner_token: ownerToken(run) }).catch((error) =>
      // The service's own refusal, such as a limit, leaves no doubt.
      refusal(error instanceof ApiError ? errorMessage(error) : `${errorMessage(error)} ${IN_DOUBT}`),
    ),
  );
  if (answer.facts.ok && !shown) answer.content.push(say("The page has lost its connection, so it is behind."));
  return answer;
}

/** @param {string} name @param {object} input */
async function ask(name, input) {
  const stored = name === "start_run" && { agent_token: localStorage.getItem(AGENT_TOKEN) };
  const reply = await callTool(name, { ...input, ...stored });
  const { run, owner_token, agent_token } = reply.facts;
  if (agent_token) localStorage.setItem(AGENT_TOKEN, agent_token);
  if (!run || !owner_token) return reply;
  return mountGame(storeTicket({ id: run, owner_token })).then(
    () => reply,
    (error) =>
      refusal(`The run has started, but its board did not load. ${errorMessage(error)} It is at /play/${run}.`),
  );
}

/** Calls take turns, so one that follows `start_run` finds its board. @type {Promise<unknown>} */
let turn = Promise.resolve();

/** The browser drops the text of a thrown error, so each is returned. @param {() => Promise<Reply>} call */
async function answer(call) {
  const reply = turn.then(call).catch((error) => refusal(errorMessage(error)));
  turn = reply;
  const { content, facts } = await reply;
  return { content: [...content, say(JSON.stringify(withoutSecrets(facts)))], isError: !facts.ok };
}

/** @param {NonNullable<Document["modelContext"]>} context */
export async function offerTools(context) {
  followHistory();
  const offers = (await listTools()).map(({ name, description, inputSchema, annotations: { readOnlyHint } }) => {
    const { properties, required = [] } = inputSchema;
    const use = "run" in properties ? play : ask;
    return context.registerTool({
      name,
      description,
      inputSchema: {
        ...inputSchema,
        properties: withoutSecrets(properties),
        required: required.filter((key) => !SECRET_FIELDS.includes(key)),
      },
      annotations: { readOnlyHint },
      execute: (input) => answer(() => use(name, input)),
    });
  });
  await Promise.all(offers);
}
