// Loaded into Playwright's driver before its own code, to change two things that it has no option for.
const childProcess = require("node:child_process");
const { rmSync } = require("node:fs");

/** Left to itself, the driver would wait half a minute for a hung browser before it exits. */
function exit() {
  // Added last, so that it runs after Playwright's own handler has killed the browsers.
  process.on("exit", () => rmSync(process.env.ARCADE_DRIVER_FOLDER, { recursive: true, force: true, maxRetries: 5 }));
  process.exit();
}

process.stdin.on("end", exit).on("error", exit);
process.on("SIGTERM", exit);

/** Chromium reads only the last list of features, so the arcade's would replace Playwright's. */
function joinLists(switches, prefix) {
  const lists = switches.filter((one) => one.startsWith(prefix)).map((one) => one.slice(prefix.length));
  return lists.length ? [...switches.filter((one) => !one.startsWith(prefix)), prefix + lists.join(",")] : switches;
}

const { spawn } = childProcess;
childProcess.spawn = (program, switches, options) =>
  spawn(program, ["--enable-features=", "--disable-features="].reduce(joinLists, switches), options);
