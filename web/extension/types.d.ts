// What the panel and the service say to each other. See `arcade/live/browser/tab/messages.py`.

type TabPairing = { address: string; token: string };

type TabProvider = {
  name: string;
  title: string;
  address: string | null;
  requires_key: boolean;
  takes_workspace: boolean;
};

type TabSetup = { providers: TabProvider[]; agents: string[]; max_cost: number; max_goal: number };

type TabAccount = { provider: string; base_url: string; workspace_id: string; key: string };

type TabInfo = { id: number; title: string; url: string };

/** What the person chose. */
type TabOrder = { tab: TabInfo; goal: string; key: string; options: object; cap: number };

type TabTool = { name: string; description: string; input_schema: string };

/** `text` is the extension's own words, and `quote` is the page's. */
type TabRemark = { text: string; quote: string };

/** `reading` is null where nothing may be read. */
type TabLook = { reading: PageReading | null; tools: TabTool[]; screenshot: string; remarks: TabRemark[] };

type TabActed = { narration: string; path: [number, number][]; remarks: TabRemark[] };

/** A look, unless it has an action. */
type TabRequest = { id: number; action: PageAction | null };

/** `begun` is the narration of an action that is about to be done, and `acted` follows it. */
type TabAnswer = { look: TabLook } | { begun: string } | { acted: TabActed } | { refusal: string };

type TabEnding = "stopped" | "tab_closed" | "cancelled" | "crashed" | "hung" | "broken";

type TabQuestion = {
  kind: "action" | "origin" | "dialog";
  text: string;
  /** Shown in full: what would be typed, a tool's input, an address, or a dialog's message. */
  detail?: string;
  /** The text of the row or card that holds the action's target. */
  row?: string;
  /** A screenshot with the action's target marked. */
  picture?: Blob;
};

/** Resolves to false once the question is `withdrawn`. */
type TabAsk = (question: TabQuestion, withdrawn: AbortSignal) => Promise<boolean>;
