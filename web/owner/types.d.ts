type Owned = "runs" | "uploads" | "sweeps";
type UploadSummary = { id: string; name: string; family: string; count: number; published: boolean; added_at: string };
