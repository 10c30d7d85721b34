/** Who plays, and how. It fits the body of a run, a fork or a race's entrant. */
type AgentSetup = {
  agent: string;
  mode: Mode;
  lessons?: boolean;
  remember?: string;
  effort?: Effort;
  temperature?: number;
  top_p?: number;
  limits?: Partial<RunLimits>;
  price?: PriceOverride;
  /** Empty for the built-in ones, since a fork that names none has its parent's. */
  prompts?: Prompts;
  explorer_agent?: string;
  explorer_effort?: Effort;
  explorer_temperature?: number;
  explorer_top_p?: number;
  explorer_price?: PriceOverride;
};
/** One role's model, with its options. */
type ModelSetup = Pick<AgentSetup, "agent" | "effort" | "temperature" | "top_p" | "price">;
/** What a form starts with. `chosen` and `chosenExplorer` are accounts' ids, or the first is an agent with no model. */
type FirstSetup = Partial<AgentSetup> & { limits?: RunLimits; chosen?: string; chosenExplorer?: string };
/** An account that a form has chosen, and the fields for its model. */
type ChosenModel = { account: Account; fields: ReturnType<typeof import("./model-fields.js").drawModelFields> };
/** A setup with the accounts that pay for it. The planner has none. */
type Entrant = RoleAccounts & { setup: AgentSetup };
type PluginAgent = { name: string; description: string; model: "required" | "optional" | "none" };
