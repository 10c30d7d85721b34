// MCP's shapes, as arcade/external/mcp_server.py fills them, and the part of WebMCP that the page and extension use.

type McpTool = {
  name: string;
  description: string;
  inputSchema: { properties: Record<string, object>; required?: string[] };
  annotations: { readOnlyHint: boolean };
};
type Block = { type: "text"; text: string } | { type: "image"; data: string; mimeType: string };
/** A tool's result, with its last line read as `facts`. */
type Reply = { content: Block[]; facts: { ok: boolean; run?: string; owner_token?: string; agent_token?: string } };

type RegisteredTool = { name: string; description: string; inputSchema?: object | string; window: Window };
type PageModelContext = {
  registerTool(tool: McpTool & { execute(input: object): Promise<object> }): Promise<void>;
  getTools(): Promise<RegisteredTool[]>;
  executeTool(tool: RegisteredTool, input: object): Promise<string | null>;
};

interface Document {
  modelContext?: PageModelContext;
}
