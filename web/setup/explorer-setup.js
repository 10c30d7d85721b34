/** A setup names the explorers' options as it does the lead's, after `explorer_`. */

/** @param {ModelSetup} model @returns {Partial<AgentSetup>} */
export const asExplorerOptions = (model) =>
  Object.fromEntries(Object.entries(model).map(([name, value]) => [`explorer_${name}`, value]));

/** @param {Partial<AgentSetup>} setup @returns {Partial<ModelSetup>} */
export const explorerModelOf = (setup) => ({
  agent: setup.explorer_agent,
  effort: setup.explorer_effort,
  temperature: setup.explorer_temperature,
  top_p: setup.explorer_top_p,
  price: setup.explorer_price,
});
