/** Solve rate against cost, and against difficulty. */

import { h, svg } from "../lib/dom.js";
import { costName, count, formatNumber, percent } from "../lib/format.js";
import { drawPoint, interval } from "./entry-labels.js";

const [WIDTH, HEIGHT] = [380, 250];
export const [LEFT, RIGHT, TOP, BOTTOM] = [40, 376, 14, 200];
/** Between points that stand side by side. */
const STEP = 20;
/** The width of a point. */
const POINT = 16;
/** The least room for a price on the axis. */
const TICK_WIDTH = 56;
/** The prices that an axis may name, in each power of ten. */
const ROUND = [1, 2, 5];
/** Of a name beside a point: the most characters, and the width and height of one. */
const [NAME_LENGTH, CHARACTER, LINE] = [32, 6, 13];
/** How far a name may be from its point. One with no room is left to the key above the plots. */
const NAME_ROWS = 6;

/** @param {number} share */
export const heightOf = (share) => BOTTOM - share * (BOTTOM - TOP);

/** @param {number} x @param {string} text */
export const tick = (x, text) => svg("text", { x, y: BOTTOM + 23 }, text);

/** The nth of so many places, side by side within a span. @param {number} middle @param {number} span @param {number} n @param {number} of */
const beside = (middle, span, n, of) => middle + (n - (of - 1) / 2) * Math.min(STEP, span / of);

/** @param {string} description @param {string} axis @param {SVGElement[]} behind @param {SVGElement[]} marks */
export function drawPlot(description, axis, behind, marks) {
  const rules = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
    svg("path", { class: "rule", d: `M${LEFT} ${heightOf(share)}H${RIGHT}` }),
    svg("text", { class: "share", x: LEFT - 6, y: heightOf(share) }, percent(share)),
  ]);
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": description },
    ...behind,
    ...rules,
    svg("text", { class: "axis", x: (LEFT + RIGHT) / 2, y: HEIGHT - 7 }, axis),
    ...marks,
  );
}

/** @typedef {{one: LabelledEntry, x: number, rate: Estimate, where: string}} Mark */

/** The free place that is nearest to a point, beside it rather than above. @param {number[]} point @param {number[][]} taken */
function freePlace([x, y], taken) {
  const reach = Math.ceil(Math.sqrt(taken.length)) + 1;
  const steps = Array.from({ length: 2 * reach + 1 }, (_, index) => (reach - index) * STEP);
  const free = steps
    .flatMap((right) => steps.map((up) => [x + right, y - up]))
    .filter(([a, b]) => a >= LEFT && a <= RIGHT && b >= TOP && b <= BOTTOM)
    .filter(([a, b]) => taken.every(([c, d]) => Math.max(Math.abs(a - c), Math.abs(b - d)) >= POINT));
  const distance = (/** @type {number[]} */ [a, b]) => Math.hypot(a - x, 1.5 * (b - y));
  return free.sort((one, other) => distance(one) - distance(other))[0] ?? [x, y];
}

/** A letter that would cover another is moved aside, and a line leads from it to its true place. @param {Mark[]} marks */
function drawMarks(marks) {
  /** @type {number[][]} */
  const taken = [];
  const drawn = marks.map(({ one, x, rate, where }) => {
    const [y, low, high] = [rate.value, rate.low, rate.high].map(heightOf);
    const [atX, atY] = freePlace([x, y], taken);
    taken.push([atX, atY]);
    const d = `M${x - 3} ${low}h6m-3 0V${high}m-3 0h6M${x} ${y}L${atX} ${atY}`;
    const title = `${one.label}: ${percent(rate.value)} (${interval(rate)}), ${where}`;
    return {
      title,
      place: { one, x: atX, y: atY },
      whisker: svg("path", { class: `whisker ${one.tint}`, d }),
      point: svg("g", { class: one.tint }, drawPoint(one, atX, atY, title)),
    };
  });
  const elements = [...drawn.map(({ whisker }) => whisker), ...drawn.map(({ point }) => point)];
  return { elements, places: drawn.map(({ place }) => place), description: drawn.map(({ title }) => title).join(". ") };
}

/** The names of a grid differ at their ends. @param {string} name */
function shortened(name) {
  const [characters, half] = [[...name], NAME_LENGTH / 2];
  return characters.length > NAME_LENGTH
    ? [...characters.slice(0, half - 3), "…", ...characters.slice(-half - 2)].join("")
    : name;
}

/**
 * Each variant's name and letter, in the nearest free place over or under its point.
 * @param {{one: LabelledEntry, x: number, y: number}[]} places
 */
function drawNames(places) {
  const taken = places.map(({ x, y }) => [x, y, POINT, POINT]);
  const rows = Array.from({ length: NAME_ROWS }, (_, row) => (POINT + LINE) / 2 + 2 + row * (LINE + 1));
  return places.flatMap(({ one, x, y }) => {
    if (!one.variant) return [];
    const name = shortened(one.label);
    const width = CHARACTER * (name.length + 2);
    const middle = Math.min(Math.max(x, LEFT + width / 2), RIGHT - width / 2);
    const top = rows
      .flatMap((gap) => [y + gap, y - gap])
      .filter((b) => b >= TOP && b <= BOTTOM)
      .find((b) =>
        taken.every(([c, d, w, h]) => Math.abs(middle - c) >= (width + w) / 2 || Math.abs(b - d) >= (LINE + h) / 2),
      );
    if (top === undefined) return [];
    taken.push([middle, top, width, LINE]);
    return svg("text", { class: "name", x: middle, y: top }, svg("tspan", {}, one.letter), ` ${name}`);
  });
}

/** Between the round prices that are nearest to the costs, so that close costs stand apart. @param {number[]} costs @param {number} from @param {number} to */
function logScale(costs, from, to) {
  const [cheapest, dearest] = [Math.min(...costs), Math.max(...costs)];
  const [first, last] = [Math.floor(Math.log10(cheapest)) - 1, Math.ceil(Math.log10(dearest)) + 1];
  const round = Array.from({ length: last - first + 1 }, (_, index) => first + index).flatMap((power) =>
    ROUND.map((digit) => ({ digit, power, price: Number(`${digit}e${power}`) })),
  );
  const least = round.findLastIndex(({ price }) => price <= cheapest);
  const most = Math.max(
    least + 1,
    round.findIndex(({ price }) => price >= dearest),
  );
  const span = Math.log(round[most].price / round[least].price);
  /** @param {number} cost */
  const place = (cost) => from + (Math.log(cost / round[least].price) / span) * (to - from);
  /** @type {number[]} */
  const named = [];
  const powersFirst = round.slice(least, most + 1).sort((a, b) => Number(b.digit === 1) - Number(a.digit === 1));
  const ticks = powersFirst.flatMap(({ price, power }) => {
    const x = place(price);
    if (named.some((other) => Math.abs(other - x) < TICK_WIDTH)) return [];
    named.push(x);
    return [
      svg("path", { class: "rule", d: `M${x} ${TOP}V${BOTTOM}` }),
      tick(x, `$${price.toFixed(Math.max(0, -power))}`),
    ];
  });
  return { place, ticks };
}

/** What is free, and what has no known price, each stand in a lane off the scale. @param {LabelledEntry[]} labelled */
export function drawCostPlot(labelled) {
  const points = labelled.flatMap((one) => {
    const { solve_rate: rate, cost_per_run_usd: cost } = one.figures;
    return rate ? { one, rate, cost: one.baseline ? 0 : cost } : [];
  });
  const [free, unknown] = [0, null].map((cost) => points.filter((point) => point.cost === cost));
  const paid = points.flatMap(({ cost, ...point }) => (cost ? { ...point, cost } : []));
  /** @param {typeof points} some */
  const widthOf = (some) => (some.length ? Math.min(96, Math.max(58, STEP * some.length + 12)) : 0);
  /** @param {typeof points} some @param {number} x @param {string} name */
  const lane = (some, x, name) => {
    const width = widthOf(some);
    const shade = svg("rect", { class: "lane", x, y: TOP - 12, width, height: BOTTOM - TOP + 24, rx: 6 });
    return {
      behind: width ? [shade, tick(x + width / 2, name)] : [],
      marks: some.map(({ one, rate }, n) => {
        return { one, x: beside(x + width / 2, width - 8, n, some.length), rate, where: `cost ${name.toLowerCase()}` };
      }),
    };
  };
  const lanes = [lane(free, LEFT, "Free"), lane(unknown, RIGHT - widthOf(unknown), "Unknown")];
  /** @type {SVGElement[]} */
  const behind = lanes.flatMap((one) => one.behind);
  const marks = lanes.flatMap((one) => one.marks);
  const [from, to] = [LEFT + widthOf(free) + 28, RIGHT - widthOf(unknown) - 24];
  if (paid.length) {
    const costs = paid.map(({ cost }) => cost);
    const { place, ticks } = logScale(costs, from, to);
    behind.push(...ticks);
    for (const { one, rate, cost } of paid) {
      const where = `${costName(cost, one.figures.cost_at_most)} a run${one.user_price ? ", at a price that a user supplied" : ""}`;
      marks.push({ one, x: place(cost), rate, where });
    }
  } else behind.push(svg("text", { x: (from + to) / 2, y: heightOf(0.625) }, "No priced model yet"));
  const { elements, places, description } = drawMarks(marks);
  const bounded = paid.flatMap(({ one }) => (one.figures.cost_at_most ? one.letter : []));
  const axis = `Cost of a run (log scale)${bounded.length ? `, at most for ${bounded.join(", ")}` : ""}`;
  return drawPlot(`Solve rate against cost. ${description}`, axis, behind, [...elements, ...drawNames(places)]);
}

/** @param {Band} band */
const rangeOf = ({ least, most }) =>
  least === most ? formatNumber(least) : `${formatNumber(least)}–${formatNumber(most)}`;

/** @param {Curve} curve @param {LabelledEntry[]} labelled @param {string} title of its family */
export function drawDifficultyPlot({ metric, bands, unknown_levels }, labelled, title) {
  const span = (RIGHT - LEFT) / bands.length;
  const present = labelled.filter(({ id }) => bands.some(({ solve_rates }) => solve_rates[id]));
  const series = present.map((one, n) => {
    const points = bands.flatMap((band, index) => {
      const [rate, x] = [band.solve_rates[one.id], beside(LEFT + (index + 0.5) * span, span - 10, n, present.length)];
      return rate ? { x, rate, where: `on ${count(band.levels, "level")} of ${rangeOf(band)} ${metric}` } : [];
    });
    const through = points.map(({ x, rate }) => `${x},${heightOf(rate.value)}`).join(" ");
    return {
      line: svg("polyline", { class: `trend ${one.tint}`, points: through }),
      marks: points.map((point) => ({ one, ...point })),
    };
  });
  const marks = series.flatMap((one) => one.marks);
  const { elements, description } = drawMarks(marks);
  const plot = drawPlot(
    `Solve rate against difficulty in ${title}. ${description}`,
    `Shortest solution, in ${metric}`,
    bands.map((band, index) => tick(LEFT + (index + 0.5) * span, rangeOf(band))),
    [...series.map(({ line }) => line), ...elements],
  );
  const leftOut = !!unknown_levels && `Without ${count(unknown_levels, "level")} of unknown difficulty.`;
  return h(
    "figure",
    "panel",
    h("figcaption", {}, h("h3", {}, `By difficulty: ${title}`), h("small", {}, leftOut)),
    plot,
  );
}
