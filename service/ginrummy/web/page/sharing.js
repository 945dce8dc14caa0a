// The visitor's name and links, as other people will see them.
/** @import { Site } from "./site.js" */
import { copyField, field } from "./parts.js";

/** Nothing for one whom the host or staff have named. @param {Site} site @param {string | null} [name] */
export const nameField = (site, name = site.player?.name) =>
  site.mayRename &&
  field(site.t("your_name"), "name", { maxlength: 40, autocomplete: "nickname", value: name });

/** @param {Site} site @param {string} label @param {string} place */
export function shareLink(site, label, place) {
  const { app, client, player } = site;
  const ownPage = app.getAttribute("share-url") ?? (app.isOn("use-address") ? "" : null);
  const address = new URL(ownPage ?? `${client.url}/`, location.href);
  address.searchParams.delete("lang"); // the reader has a language of their own
  const appName = player?.app ?? app.getAttribute("app");
  const isServicesSite =
    address.href.split(/[?#]/)[0] === new URL(`${client.url}/`, location.href).href;
  if (isServicesSite && appName) address.searchParams.set("app", appName);
  return copyField(site, label, Object.assign(address, { hash: place }).href);
}

/** A code as it is typed, with nothing in it that could change an address. @param {string} typed */
export const tidyCode = (typed) => typed.normalize("NFKC").replace(/[^a-z0-9]/gi, "") || "0";
