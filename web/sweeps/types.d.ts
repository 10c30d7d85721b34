/** An entry as the page shows it: with who plays it and where (`about`), its letter, and its figures in the chosen family. */
type LabelledEntry = EntryResult & { about: string; letter: string; tint: string; figures: Figures };
/** What a sweep is to play, but for who plays it. */
type SuiteDraft = {
  name: string;
  version?: number;
  levels: string[];
  modes: Mode[];
  observations?: Observation[];
  repeats?: number;
  remember?: boolean[];
  max_cost?: number;
  limits?: Caps;
};
/** An agent of a sweep, with the accounts that pay for it. The planner has none. One with a `name` is a variant. */
type SweepAgent = Omit<AgentSetup, "mode"> & RoleAccounts & { name?: string; mode?: Mode[]; free?: boolean };
