// `arcadeTask`: starts one episode of a MiniWoB++ task, and lets time pass in it. It runs before the task's own code.

/** A timer further off than this is a deadline, not a delay. */
const SETTLE_GAP_MS = 500;
const DRAG_MOVE_MS = 20;
const NEVER_MS = 1e12;

const realFrame = requestAnimationFrame.bind(window);
/** The browser sends scroll, selection and hover events with a frame. */
const nextFrame = () => new Promise((resolve) => realFrame(resolve));
const taskClock = installClock();
/** @type {Map<string, HTMLImageElement>} */
const taskImages = new Map();

Object.assign(window, { alert() {}, print() {}, confirm: () => true, prompt: () => null, open: () => null });
navigation.addEventListener("navigate", (event) => event.hashChange || event.preventDefault());

/** @type {EventTarget | null} */
let lastEntered = null;
// Chromium now enters an element again when it is moved in the document. The pie menu moves its selected item each
// time it is entered, so without this that item could never be clicked.
addEventListener(
  "mouseover",
  (event) => {
    if (event.target === lastEntered) event.stopPropagation();
    lastEntered = event.target;
  },
  true,
);

// A drag takes time, and some pages follow it with a timer.
addEventListener(
  "mousemove",
  (event) => event.buttons && taskClock.run(taskClock.now() + DRAG_MOVE_MS, Infinity),
  true,
);

/**
 * The tasks are laid out for Arial. Where a system has nothing of its width, DejaVu Sans is scaled to it: at full size,
 * it moves the calendar's rows by an hour. The later face wins, if it loads.
 * @param {string} weight @param {string} suffix
 */
const arialFaces = (weight, suffix) => `
  @font-face { font-family: Arial; font-weight: ${weight}; src: local("DejaVu Sans${suffix}");
    size-adjust: 87%; ascent-override: 104%; descent-override: 24.4%; line-gap-override: 3.8% }
  @font-face { font-family: Arial; font-weight: ${weight};
    src: local("Arial${suffix}"), local("Liberation Sans${suffix}"), local("Arimo${suffix}") }`;

const taskStyle = new CSSStyleSheet();
taskStyle.replaceSync(`
  ${arialFaces("normal", "")} ${arialFaces("bold", " Bold")}
  #reward-display, #click-canvas, #sync-task-cover { display: none !important }
  * { caret-color: transparent !important; scroll-behavior: auto !important }`);
document.adoptedStyleSheets = [taskStyle];

/** @param {string} style @param {string} base */
const urlsIn = (style, base) => [...style.matchAll(/url\("([^"]+)"\)/g)].map((found) => new URL(found[1], base).href);

/** Returns whether any was new. @param {string[]} urls */
async function loadImages(urls) {
  const fresh = [...new Set(urls)].filter((src) => !taskImages.has(src));
  for (const src of fresh) taskImages.set(src, Object.assign(new Image(), { src }));
  await Promise.allSettled(fresh.map((src) => taskImages.get(src)?.decode()));
  return fresh.length > 0;
}

/** A picture is fetched when a style first needs it, and may then change the layout. */
const imagesInUse = () =>
  [...document.querySelectorAll("body *")].flatMap((element) => {
    const { content, backgroundImage, listStyleImage } = getComputedStyle(element);
    const own = element instanceof Image ? [element.src] : [];
    return [...own, ...urlsIn(`${content} ${backgroundImage} ${listStyleImage}`, location.href)];
  });

/** An icon that is swapped under the cursor has no width until its picture arrives, so a click would miss it. */
const iconImages = () =>
  [...document.styleSheets].flatMap((sheet) =>
    [...sheet.cssRules].flatMap((rule) =>
      rule instanceof CSSStyleRule ? urlsIn(rule.style.content, sheet.href ?? location.href) : [],
    ),
  );

/** @param {number} ms @param {number} gap */
async function passTime(ms, gap) {
  const end = taskClock.now() + ms;
  for (let changed = true; changed; ) {
    taskClock.placeAnimations();
    await nextFrame();
    changed = await taskClock.run(end, gap);
    taskClock.placeAnimations();
    changed = (await loadImages(imagesInUse())) || changed;
  }
  const said = core.getUtterance();
  return {
    goal: typeof said === "string" ? said : said.utterance,
    reward: WOB_DONE_GLOBAL ? WOB_RAW_REWARD_GLOBAL : null,
  };
}

globalThis.arcadeTask = {
  async start(seed, limitMs) {
    await loadImages(iconImages());
    Object.assign(core, { EPISODE_MAX_TIME: NEVER_MS, startEpisode() {}, countdownTimer() {} });
    document.documentElement.spellcheck = false; // Its marks appear in real time.
    document.body.removeEventListener("click", core.canvasDrawClick);
    /** @type {Math & { seedrandom(seed: unknown): void }} */ (Math).seedrandom(seed);
    core.startEpisodeReal();
    core.startEpisodeReal = () => {};
    return passTime(limitMs, SETTLE_GAP_MS);
  },
  settle: (limitMs) => passTime(limitMs, SETTLE_GAP_MS),
  wait: (ms) => passTime(ms, Infinity),
};
