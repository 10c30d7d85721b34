// `arcadeTask`: starts one episode of a MiniWoB++ task, and lets time pass in it. It runs before the task's own code.

/** A timer further off than this is a deadline, not a delay. */
const SETTLE_GAP_MS = 500;
const DRAG_MOVE_MS = 20;
const NEVER_MS = 1e12;

const realFrame = requestAnimationFrame.bind(window);
/** The browser sends scroll, selection and hover events with a frame. */
const nextFrame = () => new Promise((resolve) => realFrame(resolve));
const taskClock = installClock();
/** @type {Map<string, Promise<unknown>>} */
const taskImages = new Map();

Object.assign(window, { alert() {}, print() {}, confirm: () => true, prompt: () => null, open: () => null });
navigation.addEventListener("navigate", (event) => event.hashChange || event.preventDefault());

// A drag takes time, and some pages follow it with a timer.
addEventListener("mousemove", (event) => event.buttons && taskClock.run(taskClock.now() + DRAG_MOVE_MS, Infinity), true);

const taskStyle = new CSSStyleSheet();
taskStyle.replaceSync(`
  #reward-display, #click-canvas, #sync-task-cover { display: none !important }
  * { caret-color: transparent !important; scroll-behavior: auto !important }`);
document.adoptedStyleSheets = [taskStyle];

/** A picture is fetched when a style first needs it, and may then change the layout. */
async function loadImages() {
  const known = taskImages.size;
  for (const element of document.querySelectorAll("body *")) {
    const { content, backgroundImage, listStyleImage } = getComputedStyle(element);
    const named = [...`${content} ${backgroundImage} ${listStyleImage}`.matchAll(/url\("([^"]+)"\)/g)];
    for (const src of [...named.map((found) => found[1]), ...(element instanceof Image ? [element.src] : [])]) {
      if (taskImages.has(src)) continue;
      const image = Object.assign(new Image(), { src });
      taskImages.set(src, Promise.allSettled([image, image.decode()]));
    }
  }
  await Promise.all(taskImages.values());
  return taskImages.size > known;
}

/** @param {number} ms @param {number} gap */
async function passTime(ms, gap) {
  const end = taskClock.now() + ms;
  for (let changed = true; changed; ) {
    taskClock.placeAnimations();
    await nextFrame();
    changed = await taskClock.run(end, gap);
    taskClock.placeAnimations();
    changed = (await loadImages()) || changed;
  }
  const said = core.getUtterance();
  return {
    goal: typeof said === "string" ? said : said.utterance,
    reward: WOB_DONE_GLOBAL ? WOB_RAW_REWARD_GLOBAL : null,
  };
}

globalThis.arcadeTask = {
  start(seed, limitMs) {
    Object.assign(core, { EPISODE_MAX_TIME: NEVER_MS, startEpisode() {}, countdownTimer() {} });
    document.body.removeEventListener("click", core.canvasDrawClick);
    /** @type {Math & { seedrandom(seed: unknown): void }} */ (Math).seedrandom(seed);
    core.startEpisodeReal();
    core.startEpisodeReal = () => {};
    return passTime(limitMs, SETTLE_GAP_MS);
  },
  settle: (limitMs) => passTime(limitMs, SETTLE_GAP_MS),
  wait: (ms) => passTime(ms, Infinity),
};
