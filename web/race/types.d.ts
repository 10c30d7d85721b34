// The shapes that arcade/http/routes/races.py sends.

type RaceItem = { run: string; event: RunEvent; lanes?: LaneResult[] };
/** An entrant's result. All but `number` and `deleted` are null if it is not known. */
type LaneResult = {
  number: number;
  deleted: boolean;
  run: string | null;
  hinted: boolean;
  outcome: Outcome | null;
  moves: number | null;
  seconds: number | null;
};
