/** What the server writes into the document (`page_config` in arcade/web_assets.py). */

/**
 * `screen` is null at an unknown address, and in an exported replay. `renderers` are the families that have page code.
 * @type {{screen: string | null, providers: ProviderSpec[], agents: PluginAgent[], renderers: string[]}}
 */
export const CONFIG = JSON.parse(document.getElementById("config")?.textContent ?? "{}");

/** Undefined for a provider that this service does not have, as an imported run may name. @param {string} name */
export const providerNamed = (name) => CONFIG.providers.find((provider) => provider.name === name);

/** @param {string} name */
export const providerTitle = (name) => providerNamed(name)?.title ?? name;

/** The installed plug-in agents that can play with a model, or those that can without. @param {boolean} withModel */
export const pluginAgents = (withModel) =>
  CONFIG.agents.filter(({ model }) => model !== (withModel ? "none" : "required"));
