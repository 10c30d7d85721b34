/** Opens the panel, and releases the tab of a panel that has closed. The debugger would otherwise outlast the panel. */

import { release } from "./tab/release.js";

chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });

chrome.runtime.onConnect.addListener((port) => {
  port.onDisconnect.addListener(() => release(Number(port.name)));
  port.postMessage("watching");
});
