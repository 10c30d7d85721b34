type Grade = GradedMove["grade"];

/** `searching` is set in a world that hides things, where the player could not know the shortest way. */
type TimedMove = GradedMove & { time: number; name: string; betterNames: string[]; searching: boolean };
/** One branch's graded moves, and the distance that they set out from. */
type GradedBranch = { branch: string; start: number | null; moves: TimedMove[] };
