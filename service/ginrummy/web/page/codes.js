// The two codes that a visitor may have: an invitation's, and one that brings their player back.
/** @import { Visit } from "../types" */
/** @import { Site } from "./site.js" */
import { h } from "../common/dom.js";
import { remember } from "../common/memory.js";
import { offerByCode } from "./invitation.js";
import { field, form, panel } from "./parts.js";
import { askFirst } from "./question.js";
import { tidyCode } from "./sharing.js";

/** @param {Site} site @param {Visit} visit */
export async function codeScreen(site, visit) {
  const [{ t }, code, go] = [site, visit.place.get("code"), site.wayOn()];
  if (code) return offerByCode(site, visit, tidyCode(code));
  const input = (/** @type {string} */ label) =>
    field(t(label), "code", { required: true, autocomplete: "off", autocapitalize: "characters" });
  /** It is looked up first, so that a wrong code stays in its field. @param {Record<string, string>} values */
  async function open({ code }) {
    await site.ask(`invitations/${tidyCode(code)}`, {
      patience: 10,
      token: site.player && site.token,
    });
    go(`code=${tidyCode(code)}`);
  }
  visit.show(
    h(
      "div.columns",
      {},
      panel(
        t("code.game"),
        form(site, open, input("code.game.field"), h("button.primary", {}, t("code.open"))),
      ),
      !site.isHostsUser &&
        panel(
          t("code.recover"),
          form(
            site,
            ({ code }) => recover(site, tidyCode(code)),
            input("code.recover.field"),
            h("button", {}, t("code.sign_in")),
          ),
        ),
    ),
  );
}

/** @param {Site} site @param {string} code */
async function recover(site, code) {
  const { t, app, player } = site;
  async function signIn() {
    const found = await site.client.signIn({ recovery_code: code });
    remember("news", t("code.spent", { name: found.name })); // the site starts afresh as that player
    app.go("", { quietly: true });
    app.restart();
  }
  if (!player) return signIn();
  const [title, meaning] = [t("code.replace.question", player), t("code.replace.meaning", player)];
  askFirst(site, { title, meaning, yes: t("code.sign_in"), act: signIn });
}
