type Grade = GradedMove["grade"];

/** `searching` is set in a world that hides things, where the player could not know the shortest way. In a `live` one, only a wrong answer is graded. */
type TimedMove = GradedMove & { time: number; name: string; betterNames: string[]; searching: boolean; live: boolean };
/** What is proved of a position. */
type Evaluation = Bounds & Pick<GradedMove, "distance" | "solvable">;
/** One branch's graded moves, and the position that they set out from. */
type GradedBranch = { branch: string; start: Evaluation; moves: TimedMove[] };
