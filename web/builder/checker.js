/** Has the service check the draft, soon after it stops changing. One request is on its way at a time. */

import { checkDraft } from "./api.js";

const [PAUSE_MS, RETRY_MS] = [350, 5000];

/**
 * @param {RoomDraft} draft @param {AbortSignal} signal
 * @param {{waiting(): void, answered(check: DraftCheck): void, failed(error: unknown): void}} view
 */
export function startChecking(draft, signal, view) {
  /** @type {{text: string, check: DraftCheck} | undefined} */
  let last;
  /** @type {Promise<DraftCheck> | undefined} */
  let running;
  let timer = 0;

  /** An answer about an earlier text is dropped, and the question asked again. */
  const run = async () => {
    while (last?.text !== draft.text) {
      const { text } = draft;
      const check = await checkDraft(text);
      last = { text, check };
    }
    return last.check;
  };
  /** The check of the draft as it is now. */
  const current = () => {
    clearTimeout(timer);
    running ??= run().finally(() => (running = undefined));
    return running.then(
      (check) => {
        view.answered(check);
        return check;
      },
      (error) => {
        view.failed(error);
        // The same text would only be refused again.
        if (![400, 413].includes(error.status)) later(RETRY_MS);
        throw error;
      },
    );
  };
  /** @param {number} delay */
  const later = (delay) => {
    clearTimeout(timer);
    // A failure has been shown already.
    timer = setTimeout(() => signal.aborted || current().catch(() => {}), delay);
  };
  let seen = draft.text;
  draft.listen(() => {
    if (draft.text === seen) return;
    seen = draft.text;
    view.waiting();
    later(PAUSE_MS);
  });
  view.waiting();
  later(0);
  return { current };
}
