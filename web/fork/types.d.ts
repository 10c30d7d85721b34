/** A board that a new run can start from, and how the dialog presents it. */
type ForkOffer = {
  title: string;
  intro: string;
  /** Of the run to fork. */
  start: RunStarted;
  place: Partial<Place>;
  /** To its caps. */
  changes?: Partial<RunLimits>;
  /** One that was just entered for its model. */
  account?: Account;
  /** Whether the dialog also offers to play it by hand. */
  byHand?: boolean;
  /** Ends the run, once an agent has been chosen. */
  prepare?(): Promise<void>;
};
