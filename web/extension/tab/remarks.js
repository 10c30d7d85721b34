/** What happened beside an action, such as a dialog or a blocked download. The agent gets it with its next answer. */

const [MAX_REMARKS, MAX_QUOTE] = [10, 4_000];

export class Remarks {
  /** @type {Map<string, TabRemark>} */
  #remarks = new Map();

  /** @param {string} text the extension's own words @param {string} quote the page's */
  add(text, quote = "") {
    if (this.#remarks.size < MAX_REMARKS) this.#remarks.set(text + quote, { text, quote });
  }

  /** @param {import("./documents.js").TabDocument | undefined} page masks the quotes, which are left out without one */
  async take(page) {
    const remarks = [...this.#remarks.values()];
    this.#remarks.clear();
    const quotes = remarks.map(({ quote }) => quote);
    const masking = quotes.some(Boolean) ? page?.run((texts) => arcadePage.mask(texts), quotes) : undefined;
    const masked = (await masking?.catch(() => {})) ?? [];
    return remarks.map(({ text }, at) => {
      const quote = masked[at] ?? "";
      return { text, quote: quote.length > MAX_QUOTE ? `${quote.slice(0, MAX_QUOTE - 1)}…` : quote };
    });
  }
}
