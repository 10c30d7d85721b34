/** A board that a new run can start from, and how the dialog presents it. Its accounts may just have been entered. */
type ForkOffer = RoleAccounts & {
  title: string;
  intro: string;
  /** Of the run to fork. */
  start: RunStarted;
  place: Partial<Place>;
  /** To its caps. */
  changes?: Partial<RunLimits>;
  /** Whether the dialog also offers to play it by hand. */
  byHand?: boolean;
  /** Ends the run, once an agent has been chosen. */
  prepare?(): Promise<void>;
};
