/** The last upload, kept in this browser. A photo or 10,000 levels would not fit in `localStorage`. */

const STORE = "uploads";
const KEY = "last";

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * Where a browser refuses storage, an upload still works and only a reload loses it.
 * @param {(store: IDBObjectStore) => IDBRequest} use
 */
async function withStore(use) {
  try {
    const opening = indexedDB.open("arcade");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    const database = await settled(opening);
    const transaction = database.transaction(STORE, "readwrite");
    const request = use(transaction.objectStore(STORE));
    await new Promise((resolve) => {
      transaction.oncomplete = transaction.onabort = resolve;
    });
    database.close();
    return request.result;
  } catch {
    return undefined;
  }
}

/** @returns {Promise<KeptUpload | undefined>} */
export const lastUpload = () => withStore((store) => store.get(KEY));

/** @param {KeptUpload} kept */
export const keepUpload = (kept) => withStore((store) => store.put(kept, KEY));

export const forgetUpload = () => withStore((store) => store.delete(KEY));
