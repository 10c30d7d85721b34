/** Joins an attached tab to a run in the arcade. Whichever of them ends first ends the other. */

import { AttachedTab } from "./tab/attached-tab.js";

/**
 * @typedef {object} RunDisplay
 * @property {TabAsk} ask
 * @property {() => boolean} asksFirst whether an action needs approval
 * @property {(origins: string[]) => void} onOrigins
 * @property {(ticket: {id: string, owner_token: string}) => void} onCreated
 * @property {(event: RunEvent) => void} onEvent
 * @property {(progress: Progress) => void} onProgress
 * @property {() => void} onDetached
 */

/**
 * Resolves once the run's last event is shown. Rejects if it cannot start, or if the arcade is lost.
 * @param {import("./service.js").Service} service @param {TabOrder} order @param {RunDisplay} display
 * @param {AbortSignal} stopped by the person
 */
export async function playRun(service, { tab: chosen, goal, key, options }, display, stopped) {
  const tab = new AttachedTab(chosen, service.address, display);
  const connection = new AbortController();
  let run = "";
  stopped.addEventListener("abort", () => tab.detach("stopped"));
  tab.detached.addEventListener("abort", () => {
    display.onDetached();
    // Dropping the connection ends the run too, but then its last event is not seen here.
    if (run) service.end(run, tab.detached.reason.ending).catch((error) => connection.abort(error));
    else connection.abort(tab.detached.reason);
  });

  /** @param {TabRequest} request */
  async function answer({ id, action }) {
    const announce = (/** @type {string} */ begun) => service.answer(run, id, { begun });
    try {
      await service.answer(run, id, action ? await tab.act(action, announce) : { look: await tab.look() });
    } catch (error) {
      if (!tab.detached.aborted) console.error(error);
      tab.detach("broken");
    }
  }

  try {
    await tab.attach();
    const body = { ...options, goal, origin: new URL(chosen.url).origin, look: await tab.look() };
    for await (const { name, data } of await service.start(body, key, connection.signal)) {
      if (name === "created") {
        run = data.id;
        display.onCreated(data);
      } else if (name === "request") answer(data);
      else if (name === "progress") display.onProgress(data);
      else {
        display.onEvent(data);
        if (data.type === "run_finished") return;
      }
    }
    throw new Error("The stream ended before the run.");
  } catch (error) {
    const why = connection.signal.reason?.message ?? "";
    if (run) throw new Error(`The connection to the arcade was lost, which ends the run. ${why}`);
    throw connection.signal.reason ?? error;
  } finally {
    run = "";
    tab.detach("stopped");
  }
}
