// Loaded into Playwright's driver. Left to itself, it would wait half a minute for a hung browser before it exits.
const { rmSync } = require("node:fs");

function exit() {
  // Added last, so that it runs after Playwright's own handler has killed the browsers.
  process.on("exit", () => rmSync(process.env.ARCADE_DRIVER_FOLDER, { recursive: true, force: true, maxRetries: 5 }));
  process.exit();
}

process.stdin.on("end", exit).on("error", exit);
process.on("SIGTERM", exit);
