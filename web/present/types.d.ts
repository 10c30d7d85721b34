/** The class's answer so far. `counted` says whether it scored, once it has been graded. */
type Attempt = { moves: string[]; counted?: boolean };
