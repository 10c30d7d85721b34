/** The tokens that prove what this browser owns. They outlast the tab, so that a reopened one can stop its run. */

const OWNER = "arcade.owner.";

/** Of a run, an upload or a sweep. @param {string} id */
export const ownerToken = (id) => localStorage.getItem(OWNER + id);

/** @param {string} id */
export const forgetOwnerToken = (id) => localStorage.removeItem(OWNER + id);

export const ownedIds = () => Object.keys(localStorage).flatMap((name) => name.split(OWNER).slice(1));

/** @param {string} id */
export const asOwner = (id) => ({ Authorization: `Bearer ${ownerToken(id)}` });

/** The extension's link to a run carries its token in the fragment, which is then cleared. @param {string} id */
export function takeLinkedToken(id) {
  const token = /^#owner=([\w-]+)$/.exec(location.hash)?.[1];
  if (!token) return;
  if (!ownerToken(id)) localStorage.setItem(OWNER + id, token);
  history.replaceState(history.state, "", location.pathname);
}

/** @param {{id: string, owner_token: string | null}} ticket @returns {string} the id */
export function storeTicket({ id, owner_token }) {
  if (owner_token) localStorage.setItem(OWNER + id, owner_token);
  return id;
}
