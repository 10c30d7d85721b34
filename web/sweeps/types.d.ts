/** An entry as the page shows it: with its letter, and its figures in the chosen family. */
type LabelledEntry = EntryResult & { letter: string; tint: string; figures: Figures };
/** What a sweep is to play, but for who plays it. */
type SuiteDraft = {
  name: string;
  version?: number;
  levels: string[];
  modes: Mode[];
  observations?: Observation[];
  repeats?: number;
  max_cost?: number;
  limits?: Caps;
};
/** An agent of a sweep, with the account that pays for it. The planner has none. */
type SweepAgent = Pick<AgentSetup, "agent" | "effort" | "price"> & { account?: Account };
