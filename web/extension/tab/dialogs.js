/** A page's dialogs and file choosers. Only the person can agree to one. */

/**
 * @param {import("./debugger.js").TabDebugger} tab @param {TabAsk} ask @param {import("./remarks.js").Remarks} remarks
 */
export async function guardDialogs(tab, ask, remarks) {
  let [closed, message, isAlert] = [new AbortController(), "", false];
  tab.on("Page.javascriptDialogOpening", async (dialog) => {
    [closed, message, isAlert, tab.hasDialog] = [new AbortController(), dialog.message, dialog.type === "alert", true];
    const withdrawn = AbortSignal.any([closed.signal, tab.detached]);
    const text =
      dialog.type === "beforeunload"
        ? "Leave this page? It may have changes that are not saved."
        : "The page shows this dialog, which the agent cannot answer.";
    const accept = !isAlert && (await ask({ kind: "dialog", text, detail: message }, withdrawn));
    if (!withdrawn.aborted) tab.post("Page.handleJavaScriptDialog", { accept, promptText: dialog.defaultPrompt });
  });
  // The person may also answer in the tab itself.
  tab.on("Page.javascriptDialogClosed", ({ result }) => {
    tab.hasDialog = false;
    closed.abort();
    const answer = `The page showed a dialog, and the person chose ${result ? "OK" : "Cancel"}.`;
    remarks.add(isAlert ? "The page showed an alert." : answer, message);
  });
  tab.on("Page.fileChooserOpened", () => remarks.add("A file chooser was blocked."));
  await tab.send("Page.setInterceptFileChooserDialog", { enabled: true });
}
