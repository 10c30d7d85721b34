// `arcadePage`, as types.d.ts describes it.

/** @type {Partial<Record<PageAction["kind"], (action: PageAction) => PageDraft>>} */
const PLANNERS = {
  click: clickPlanner(1, ["Click", "Clicked"]),
  double_click: clickPlanner(2, ["Double-click", "Double-clicked"]),
  hover: clickPlanner(0, ["Hover over", "Hovered over"]),
  type: planType,
  press: planPress,
  select: planSelect,
  scroll: planScroll,
  drag: planDrag,
};

/** The parts of the latest plan that run in the page. @type {Map<number, () => unknown>} */
const laterWork = new Map();
let laterCount = 0;

/** @param {() => unknown} work @returns {PageStep} */
function laterStep(work) {
  laterWork.set(++laterCount, work);
  return { call: "perform", argument: { step: laterCount } };
}

/** Throws any refusal, in words that name nothing. @param {(action: PageAction) => PageDraft} planner @param {PageAction} action */
function tryByPicture(planner, action) {
  if (action.targets.some((target) => "ref" in target)) {
    throw new PageRefusal("this run has no tree, so it has no references. Give a point, as in: click 240,90");
  }
  naming.isOn = false;
  try {
    planner(action);
  } finally {
    naming.isOn = true;
  }
}

/** @param {PageAction} action @returns {PagePlan} */
function planAction(action) {
  const planner = PLANNERS[action.kind];
  if (!planner) return { refusal: `${action.kind} is not an action on the page itself` };
  laterWork.clear();
  scrolledFrom.clear();
  findSecrets();
  try {
    if (action.byPicture) tryByPicture(planner, action);
    const { verbs, object, points, steps } = planner(action);
    const { scale } = pageOptions;
    return {
      request: `${verbs[0]} ${object}.`,
      narration: `${verbs[1]} ${object}.`,
      path: points.map(({ x, y }) => [Math.round(x * scale), Math.round(y * scale)]),
      steps,
    };
  } catch (error) {
    undoScrolling();
    if (error instanceof PageRefusal) return { refusal: error.message };
    throw error;
  }
}

watchSecrets();

globalThis.arcadePage = {
  configure({ scale, masks, secrets = [], firstRef = 1 }) {
    Object.assign(pageOptions, { scale, masks, secrets });
    if (!elementsByRef.size) Object.assign(refNumbers, { first: firstRef, next: firstRef });
  },
  read: readPage,
  plan: planAction,
  subject: subjectOf,
  undoScrolling,
  async perform({ step }) {
    await laterWork.get(step)?.();
  },
  settle: settlePage,
  mask(texts) {
    findSecrets();
    return texts.map((text) => (/^https?:\S+$/.test(text) ? redactedAddress(text) : redactedJson(text)));
  },
};
