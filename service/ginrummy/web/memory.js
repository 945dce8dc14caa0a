// What the page keeps across reloads: tokens by game, the player's name, and the like.

/** Where storage is forbidden, things last until the page is closed. @type {Map<string, unknown>} */
const fallback = new Map();

/** @param {string} key @returns {any} */
export function recall(key) {
  try {
    return fallback.get(key) ?? JSON.parse(localStorage.getItem(`gin-rummy:${key}`) ?? "null");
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
