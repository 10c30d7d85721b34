/** The page as a client of the service's own MCP endpoint, which keeps no sessions. */

import { fetchJson } from "../api/client.js";

const VERSION = "2026-07-28";
const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": VERSION,
  "io.modelcontextprotocol/clientCapabilities": {},
};

/** @param {string} method @param {{name?: string, arguments?: object}} params */
async function send(method, params) {
  const { result, error } = await fetchJson("/mcp", {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      Accept: "application/json",
      "MCP-Protocol-Version": VERSION,
      "Mcp-Method": method,
      ...(params.name && { "Mcp-Name": params.name }),
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta: ENVELOPE } }),
  });
  if (error) throw new Error(error.message);
  return result;
}

/** @returns {Promise<McpTool[]>} */
export const listTools = async () => (await send("tools/list", {})).tools;

/** @param {string} name @param {object} input @returns {Promise<Reply>} */
export async function callTool(name, input) {
  const { content } = await send("tools/call", { name, arguments: input });
  return { content: content.slice(0, -1), facts: JSON.parse(content.at(-1).text) };
}
