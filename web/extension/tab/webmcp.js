/** The page's own WebMCP tools. Both functions run in the page. */

export const TOOL_LIMITS = { tools: 30, name: 128, description: 500, schema: 2_000, seconds: 15 };

/** Only the top document's. @param {typeof TOOL_LIMITS} limits @returns {Promise<TabTool[]>} */
export async function listTools(limits) {
  const tools = (await document.modelContext?.getTools().catch(() => [])) ?? [];
  const own = tools.filter((tool) => tool.window === window && tool.name.length <= limits.name);
  return own.slice(0, limits.tools).map(({ name, description, inputSchema = {} }) => {
    const schema = typeof inputSchema === "string" ? inputSchema : JSON.stringify(inputSchema);
    const [about, input] = arcadePage.mask([description, schema]);
    return { name, description: about.slice(0, limits.description), input_schema: input.slice(0, limits.schema) };
  });
}

/** @param {string} name @param {object} input @param {number} seconds @returns {Promise<TabRemark>} */
export async function callTool(name, input, seconds) {
  const context = /** @type {PageModelContext} */ (document.modelContext);
  const tool = (await context.getTools()).find((one) => one.window === window && one.name === name);
  if (!tool) return { text: "The page no longer has that tool.", quote: "" };
  const late = { text: `The tool has not answered in ${seconds} seconds.`, quote: "" };
  const answered = context.executeTool(tool, input).then(
    (result) => {
      // JSON's escapes would hide a secret from the mask, so each string is masked as itself.
      const unescaped = (/** @type {string} */ text) => {
        try {
          return JSON.stringify(arcadePage.mask([JSON.parse(text)])[0]);
        } catch {
          return text;
        }
      };
      const quote = String(result ?? "").replace(/"(?:[^"\\]|\\.)*"/g, (text) =>
        text.includes("\\") ? unescaped(text) : text,
      );
      return { text: "The tool answered.", quote: arcadePage.mask([quote])[0] };
    },
    (error) => ({ text: "The tool failed.", quote: String(error?.message ?? "") }),
  );
  return Promise.race([answered, new Promise((resolve) => setTimeout(resolve, 1000 * seconds, late))]);
}
