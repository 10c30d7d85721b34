/** `tiles` has the player's map in squares of `tile` cells a side, by the `row,col` of each one's first cell. */
type FogScene = GridScene & { start: Cell; exit: Cell; tile: number; tiles: Record<string, string[]> };
