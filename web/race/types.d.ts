// The shapes that arcade/http/races.py sends.

type RaceItem = { run: string; event: RunEvent };
