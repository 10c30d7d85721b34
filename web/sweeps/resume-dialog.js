/** Asks for the keys and the cap with which a sweep resumes. The service stores no keys. */

import { accountFor } from "../api/credentials.js";
import { resumeSweep } from "../api/sweeps.js";
import { fill, h } from "../lib/dom.js";
import { field, openForm } from "../lib/form.js";
import { callsModel, costName, count, dollars, playerName } from "../lib/format.js";
import { sweepCapInput } from "../setup/cap-fields.js";
import { addKeyButton } from "../setup/key-dialog.js";
import { baseUrlOf } from "./terms.js";

/** @param {SweepSummary} sweep @param {EntryResult[]} entries @param {() => void} resumed */
export function openResumeDialog(sweep, entries, resumed) {
  const agents = entries.flatMap(({ agent, endpoint, explorer_agent, explorer_endpoint }) => [
    { agent, base_url: baseUrlOf(endpoint) },
    ...(explorer_endpoint ? [{ agent: explorer_agent ?? agent, base_url: baseUrlOf(explorer_endpoint) }] : []),
  ]);
  const models = agents.filter(callsModel);
  const lacking = () => models.filter((model) => !accountFor(model));
  const cap = sweepCapInput(sweep.max_cost);
  const keys = h("div", "stack");
  const showKeys = () => {
    const names = [...new Set(lacking().map(playerName))];
    const wanted = names.map((name) => h("p", "alert warn", `This tab has no key for ${name}.`));
    fill(keys, ...wanted, !!wanted.length && h("div", "actions", addKeyButton(showKeys)));
  };
  showKeys();

  const failed = sweep.failed ? `, with the ${count(sweep.failed, "run")} that the service failed` : "";
  const spent = costName(sweep.spent_usd, sweep.cost_at_most);
  const reserved = sweep.reserved_usd ? `, and ${dollars(sweep.reserved_usd)} is held in reserve` : "";
  const content = [
    h(
      "p",
      "intro muted",
      `${count(sweep.runs - sweep.done, "run")} to play${failed}. Each that was begun goes on from where it stood.`,
    ),
    keys,
    !!models.length && field(`Cap for the whole sweep, in dollars (${spent} is spent${reserved})`, cap),
  ];
  const dialog = openForm("Resume this sweep", "", content, h("button", "primary large", "Continue"), async () => {
    if (lacking().length) throw new Error("Add the missing keys first.");
    const entrants = agents.map((one) => ({ agent: one.agent, account: accountFor(one) }));
    await resumeSweep(sweep.id, entrants, models.length ? cap.valueAsNumber : undefined);
    dialog.close();
    resumed();
  });
}
