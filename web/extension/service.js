/** Calls the paired arcade. The pairing token and the provider's key go nowhere else. */

const LOOPBACK = ["127.0.0.1", "localhost"];

/** The origin of an address that a person typed. @param {string} typed */
export function serviceAddress(typed) {
  const url = URL.parse(typed.includes("://") ? typed.trim() : `http://${typed.trim()}`);
  if (url?.protocol === "https:" || (url?.protocol === "http:" && LOOPBACK.includes(url.hostname))) return url.origin;
  throw new Error("The address must start with http://127.0.0.1, http://localhost or https://.");
}

/** @param {Response} response @returns {AsyncGenerator<{name: string, data: any}>} */
async function* serverSentEvents({ body }) {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    const messages = (rest + part.value).split("\r\n\r\n");
    rest = messages.pop() ?? "";
    for (const message of messages) {
      const data = /^data: (.*)/m.exec(message)?.[1];
      if (data) yield { name: /^event: (.*)/m.exec(message)?.[1] ?? "event", data: JSON.parse(data) };
    }
  }
}

export class Service {
  #token;

  /** @param {TabPairing} pairing */
  constructor({ address, token }) {
    this.address = address;
    this.#token = token;
  }

  /** @returns {Promise<TabSetup>} */
  async setup() {
    return (await this.#request("/setup")).json();
  }

  /** @param {TabAccount} account @returns {Promise<ModelList>} */
  async models({ provider, base_url, workspace_id, key }) {
    const body = { provider, base_url: base_url || null, workspace_id: workspace_id || null };
    return (await this.#request("/models", { body, key })).json();
  }

  /** The run lasts as long as its stream. @param {object} body @param {string} key @param {AbortSignal} signal */
  async start(body, key, signal) {
    return serverSentEvents(await this.#request("", { body, key, signal }));
  }

  /** @param {string} run @param {number} id the request's @param {TabAnswer} answer */
  answer(run, id, answer) {
    return this.#request(`/${run}/answers`, { body: { id, ...answer } });
  }

  /** @param {string} run @param {TabEnding} ending */
  end(run, ending) {
    return this.#request(`/${run}/end`, { body: { ending } });
  }

  /** @param {string} run @param {string} hash */
  async picture(run, hash) {
    return (await this.#request(`/${run}/pictures/${hash}`)).blob();
  }

  /** @param {string} path @param {{body?: object, key?: string, signal?: AbortSignal}} options */
  async #request(path, { body, key, signal } = {}) {
    if (/[^!-~]/.test(`${this.#token}${key ?? ""}`))
      throw new Error("A token or key has no spaces or accented letters. Paste it again.");
    const response = await fetch(`${this.address}/api/tabs${path}`, {
      method: body ? "POST" : "GET",
      headers: {
        Authorization: `Bearer ${this.#token}`,
        ...(body && { "Content-Type": "application/json" }),
        ...(key && { "X-Provider-Key": key }),
      },
      // A page's text may hold half of a surrogate pair, which is not valid JSON to the service.
      body: JSON.stringify(body, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)),
      credentials: "omit",
      redirect: "error",
      signal,
    }).catch(() => {
      throw new Error(`No arcade answers at ${this.address}. Start it with: arcade serve`);
    });
    if (response.ok) return response;
    const problem = await response.json().catch(() => ({}));
    throw new Error(problem.detail ?? `The arcade answered with status ${response.status}.`);
  }
}
