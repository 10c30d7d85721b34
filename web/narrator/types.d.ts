// What the narrator's modules share.

/** The events that one line tells of. Several are a batch of moves, or explorers that were sent together. */
type Beat = {
  time: number;
  timedEvents: TimedEvent[];
  /** Its first move is the first of an adopted plan. */
  adopts?: boolean;
  /** The arcade plays its moves, for a lead that could not go on. */
  byArcade?: boolean;
};
/** A beat in words, as far as the cursor has come. */
type NarratedLine = {
  beat: Beat;
  text: string;
  /** `text`, with what the board shows already: the words of a plan, or the course of an adopted one. */
  full: string;
  /** What to say aloud. Empty while the line still grows. */
  spoken: string;
};
