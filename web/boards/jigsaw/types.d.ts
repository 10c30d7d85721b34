type TilePlace = Cell | "tray";
type JigsawScene = Omit<PieceScene, "pieces"> & {
  pieces: Record<string, TilePlace>;
  tiles: string[];
  sheet: string;
  reference?: string;
  screen?: { tray?: Record<string, Point>; reference_box?: Box | null };
};
