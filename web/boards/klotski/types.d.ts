type KlotskiScene = GridScene & { shapes: Record<string, Cell[]>; goal: { piece: string; at: Cell } };
