/** Who plays, and how. It fits the body of a run, a fork or a race's entrant. */
type AgentSetup = {
  agent: string;
  mode: Mode;
  lessons?: boolean;
  effort?: Effort;
  limits?: Caps;
  price?: PriceOverride;
};
/** A setup with the account that pays for it. The planner has none. */
type Entrant = { setup: AgentSetup; account?: Account };
type PluginAgent = { name: string; description: string; model: "required" | "optional" | "none" };
