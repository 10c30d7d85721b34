/** The screen's state lives in its address, so that a lesson can link to any moment. */

/** @returns {TeachAddress} */
export function readAddress() {
  const query = new URLSearchParams(location.search);
  const step = query.get("step") ?? "";
  return {
    level: query.get("level") ?? "",
    step: step === "end" ? Number.POSITIVE_INFINITY : /^\d+$/.test(step) ? Number(step) : null,
    focus: query.get("focus"),
    prune: query.get("prune") !== "false",
    present: query.get("present") === "true",
  };
}

/** @param {Partial<TeachAddress>} change @param {"pushState" | "replaceState"} [how] */
export function writeAddress(change, how = "replaceState") {
  const { level, step, focus, prune, present } = { ...readAddress(), ...change };
  const query = new URLSearchParams({ level });
  if (step !== null) query.set("step", Number.isFinite(step) ? String(step) : "end");
  if (focus) query.set("focus", focus);
  if (!prune) query.set("prune", "false");
  if (present) query.set("present", "true");
  // These two are legal in a query, and a link is easier to read out with them.
  history[how](null, "", `?${String(query).replaceAll("%2F", "/").replaceAll("%40", "@")}`);
}
