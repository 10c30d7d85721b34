// The parts of a model's conversation that only the close-up reads.

type Tool = { name: string; description: string; schema: object };
type Said = { text: string; pictures: PictureRef[]; answers?: string | null; is_error?: boolean };
/** A call's fields beyond those that every screen uses. */
type Prompt = EventOf<"prompted"> & { tools?: Tool[] | null };
type Call = { id?: string; name: string; arguments: string };
