/** Keeps a tab on the origins that the person has allowed. */

/** @param {URL} url */
const serverOf = ({ hostname, port, protocol }) =>
  `${/^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname) ? "loopback" : hostname}:${port || protocol}`;

/** Why no agent may ever work there, or empty. @param {string} address @param {string} arcade its address */
export function addressProblem(address, arcade) {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) return "An agent works only on http and https pages.";
  return serverOf(url) === serverOf(new URL(arcade)) ? "An agent may not work on the arcade itself." : "";
}

export class Origins {
  /** @type {string[]} */
  allowed = [];
  /** The person is not asked about these again until the agent's next action. @type {Set<string>} */
  blocked = new Set();
  #arcade;
  #ask;
  #onChange;

  /**
   * @param {string} arcade its address @param {(question: TabQuestion) => Promise<boolean>} ask
   * @param {(allowed: string[]) => void} onChange
   */
  constructor(arcade, ask, onChange) {
    this.#arcade = arcade;
    this.#ask = ask;
    this.#onChange = onChange;
  }

  /** @param {string} address */
  allows(address) {
    return !this.problem(address) && this.allowed.includes(new URL(address).origin);
  }

  /** @param {string} address */
  problem(address) {
    return addressProblem(address, this.#arcade);
  }

  /** @param {string} address */
  add(address) {
    this.allowed.push(new URL(address).origin);
    this.#onChange(this.allowed);
  }

  /** Asks the person if need be. @param {string} address @returns {Promise<string>} why it is refused, or empty */
  async request(address) {
    if (this.allows(address) || this.problem(address)) return this.problem(address);
    const { origin } = new URL(address);
    const text = `The agent could then read and act on ${origin}, with your logins there.`;
    if (!this.blocked.has(origin) && (await this.#ask({ kind: "origin", text, detail: address }))) {
      this.add(address);
      return "";
    }
    this.blocked.add(origin);
    return "The person did not allow that site.";
  }
}
