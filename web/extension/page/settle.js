// Waits for a page that runs in real time to come to rest.

const SETTLE_POLL_MS = 20;

/** @type {PageScript["settle"]} */
async function settlePage({ quietMs = 100, limitMs = 2000 } = {}) {
  const start = performance.now();
  let changed = start;
  const note = () => {
    changed = performance.now();
  };
  const observer = new MutationObserver(note);
  const inner = [...drawnNodes()].filter(isElement).flatMap((one) => one.shadowRoot ?? documentIn(one) ?? []);
  const roots = [document, ...inner];
  for (const root of roots) {
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    root.addEventListener("scroll", note, true);
  }
  const willEnd = (/** @type {Animation} */ animation) =>
    animation.playState === "running" && Number(animation.effect?.getComputedTiming().endTime) < Infinity;
  const isQuiet = () => performance.now() - changed >= quietMs;
  do {
    await new Promise((resolve) => setTimeout(resolve, SETTLE_POLL_MS));
    if (document.readyState === "loading" || roots.some((root) => root.getAnimations().some(willEnd))) note();
  } while (!isQuiet() && performance.now() - start < limitMs);
  observer.disconnect();
  for (const root of roots) root.removeEventListener("scroll", note, true);
  return isQuiet();
}
