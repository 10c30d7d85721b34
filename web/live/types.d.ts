// A live world is a running program, known to the page only by its screenshots.

/** As in arcade/live/scenes.py. Points are in pixels of the screenshot. */
type LiveScene = Scene & {
  screenshot: string;
  width: number;
  height: number;
  about: { goal?: string; note?: string; title?: string; address?: string };
  cursor?: Point;
  action?: { text: string; path: Point[] };
};
/** The judgement of a world's own checker. No move can follow it. */
type Verdict = { solved: boolean; text: string };
/** As `page_config` in arcade/web_assets.py describes a live family. */
type LiveTraits = { has_snapshots: boolean; text_name: string };
