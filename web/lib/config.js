/** What the server writes into the document (`page_config` in arcade/web_assets.py). */

/**
 * `screen` is null at an unknown address, and in an exported replay. `renderers` are the families that have page code.
 * @type {{screen: string | null, providers: ProviderSpec[], agents: PluginAgent[], renderers: string[], live: Record<string, LiveTraits>}}
 */
export const CONFIG = JSON.parse(document.getElementById("config")?.textContent ?? "{}");

/** Undefined unless the family's levels are running programs. @param {string} family */
export const liveTraits = (family) => (Object.hasOwn(CONFIG.live, family) ? CONFIG.live[family] : undefined);

/** Whether a new run can start from one of this run's boards. @param {RunStarted} start */
export const canFork = ({ scene }) => !scene.live || !!liveTraits(scene.family)?.has_snapshots;

/** Undefined for a provider that this service does not have, as an imported run may name. @param {string} name */
export const providerNamed = (name) => CONFIG.providers.find((provider) => provider.name === name);

/** @param {string} name */
export const providerTitle = (name) => providerNamed(name)?.title ?? name;

/** The installed plug-in agents that can play with a model, or those that can without. @param {boolean} withModel */
export const pluginAgents = (withModel) =>
  CONFIG.agents.filter(({ model }) => model !== (withModel ? "none" : "required"));
