// The shapes that arcade/http/routes/races.py sends.

type RaceItem = { run: string; event: RunEvent; lanes?: LaneResult[] };
