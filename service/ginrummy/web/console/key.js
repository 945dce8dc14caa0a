// Signing in with a key.
/** @import { Visit } from "../types" */
/** @import { Office } from "./office.js" */
import { Refusal } from "../client/requests.js";
import { h } from "../common/dom.js";
import { unless } from "../common/service.js";
import { field, form, panel } from "../page/parts.js";

/** @param {Office} office @param {Visit} visit */
export async function keyScreen(office, { show, signal }) {
  // Only a service with no keys lists its seasons to someone who has none.
  const isOpen = await office.ask("seasons", { signal }).catch(unless("invalid_api_key"));
  if (isOpen) {
    return show(
      panel(
        "This service has no keys",
        h("p", {}, "The console needs one. Stop the service, and start it like this:"),
        h("p", {}, h("code", {}, "GIN_API_KEYS=a-long-random-key gin-rummy serve")),
        h("p", {}, "For staff keys and guests, name an apps file in GIN_APPS instead."),
      ),
    );
  }
  /** @param {Record<string, string>} values */
  async function signIn(values) {
    const apiKey = values.key.trim();
    // A header cannot hold other characters, and the request would seem to have been lost.
    if (!/^[ -~]+$/.test(apiKey)) throw new Refusal({ code: "invalid_api_key" });
    await office.ask("admin/me", { apiKey });
    office.useKey(apiKey);
  }
  const input = field("Staff key, or the app's key", "key", { type: "password", required: true });
  show(
    panel(
      "Sign in",
      form(office, signIn, input, h("button.primary", {}, "Sign in")),
      h("p.about", {}, "The key is kept only until you close this tab."),
    ),
  );
}
