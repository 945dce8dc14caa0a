import { Refusal, Unreachable } from "../client/requests.js";

/** The service that these files came from. */
export const HOME = new URL("../..", import.meta.url).href;

/** @param {unknown} error */
export const isAborted = (error) => error instanceof Error && error.name === "AbortError";

/** @param {unknown} error @returns {error is Refusal | Unreachable} */
export const isProblem = (error) => error instanceof Refusal || error instanceof Unreachable;

/** For `catch`: this refusal is an answer, and any other failure goes on. @param {string} code */
export const unless = (code) => (/** @type {unknown} */ error) => {
  if (!(error instanceof Refusal && error.code === code)) throw error;
};
