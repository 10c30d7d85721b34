// What the service says of a guess (arcade/review/quiz.py).

type GuessGrade = {
  moves: string[];
  grade: Grade;
  distance: number | null;
  wasted_by: number | null;
  on_dead_board: boolean;
  cause: string | null;
  better: string[];
};
type GradedGuess = {
  metric: Metric;
  steps: { move: string; solved: boolean; patch: object }[];
  refused: string | null;
  unplayed: number;
  guess: GuessGrade | null;
  played: GuessGrade | null;
};

/** The class's answer so far. `counted` says whether it scored, once it has been graded. */
type Attempt = { moves: string[]; counted?: boolean };
