// What is kept across reloads: the visitor's token, the showdowns already seen, and the like.

/** Where storage is forbidden, things last until the page is closed. @type {Map<string, unknown>} */
const fallback = new Map();

/** @param {string} key @returns {any} */
export function recall(key) {
  if (fallback.has(key)) return fallback.get(key);
  try {
    return JSON.parse(localStorage.getItem(`gin-rummy:${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key @param {unknown} value null forgets */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`gin-rummy:${key}`);
    else localStorage.setItem(`gin-rummy:${key}`, JSON.stringify(value));
  } catch {
    fallback.set(key, value);
  }
}

/** The same memory, for the client. A drawer that names an app keeps that app's token apart.
 * @param {{app: string}} drawer @returns {import("../client/session.js").Store} */
export function storeFor(drawer) {
  const own = (/** @type {string} */ name) =>
    name.replace("gin-rummy:", "").replace(/^token$/, drawer.app ? `token:${drawer.app}` : "token");
  return {
    getItem: (name) => JSON.stringify(recall(own(name))),
    setItem: (name, value) => remember(own(name), JSON.parse(value)),
    removeItem: (name) => remember(own(name), null),
  };
}

export const store = storeFor({ app: "" });

export function storageIsBlocked() {
  remember("probe", true);
  remember("probe", null);
  return fallback.has("probe");
}

const MOST_GAMES = 100;

/** One thing for each of the latest games, so that storage does not grow for ever.
 * @param {string} kind @param {string} gameId @param {unknown} value */
export function rememberForGame(kind, gameId, value) {
  const others = Object.entries(recall(kind) ?? {}).filter(([id]) => id !== gameId);
  const kept = value === null ? others : [...others, [gameId, value]];
  remember(kind, Object.fromEntries(kept.slice(-MOST_GAMES)));
}

/** @param {string} kind @param {string} gameId */
export function recallForGame(kind, gameId) {
  return recall(kind)?.[gameId] ?? null;
}

/** The number of the last hand whose showdown a seat was shown, or null if it never sat here.
 * @param {string} gameId @param {number | undefined} seat @returns {number | null} */
export const lastHandSeen = (gameId, seat) => recallForGame("seen", `${gameId}:${seat}`);

/** @param {string} gameId @param {number | undefined} seat @param {number} number */
export const noteHandSeen = (gameId, seat, number) =>
  rememberForGame("seen", `${gameId}:${seat}`, number);
