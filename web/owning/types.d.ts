type Owned = "runs" | "uploads";
type UploadSummary = { id: string; name: string; family: string; count: number; published: boolean; added_at: string };
