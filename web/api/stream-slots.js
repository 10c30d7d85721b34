/**
 * Shares streams among a browser's tabs. Over HTTP/1.1 a browser opens six connections to a host in all, and a stream
 * holds one. So only the tabs that were opened or looked at last may stream, and the others poll. Web Locks would be
 * simpler, but a page on a classroom's plain HTTP has none.
 */

/** The other three are left for loading pages, and for Stop. */
const SLOTS = 3;

/** Asks for a slot until `signal` is aborted. The result sends `change` whenever `held` may have changed. @param {AbortSignal} signal */
export function claimSlot(signal) {
  const [tab, channel] = [Math.random(), new BroadcastChannel("arcade.streams")];
  /** The tabs that have claimed a slot since this one did. @type {Set<number>} */
  const later = new Set();
  const slot = Object.assign(new EventTarget(), { held: () => later.size < SLOTS });
  let since = 0;
  const claim = () => {
    // The fraction settles a tie, as when a browser restores all its tabs at once.
    since = Date.now() + tab;
    later.clear();
    channel.postMessage({ tab, since });
    slot.dispatchEvent(new Event("change"));
  };
  const release = () => channel.postMessage({ tab, since: 0 });
  channel.onmessage = ({ data }) => {
    if (data.since > since) later.add(data.tab);
    else later.delete(data.tab);
    slot.dispatchEvent(new Event("change"));
  };
  addEventListener("focus", claim, { signal });
  addEventListener("pageshow", claim, { signal });
  addEventListener("pagehide", release, { signal });
  signal.addEventListener("abort", () => {
    release();
    channel.close();
  });
  claim();
  return slot;
}
