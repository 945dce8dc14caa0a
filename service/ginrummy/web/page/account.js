// What a player can do with their own data, even when they are banned.
/** @import { Site } from "./site.js" */
import { remember } from "../common/memory.js";
import { actionButton, download } from "./parts.js";
import { askingButton } from "./question.js";

/** @param {Site} site */
export const exportButton = (site) =>
  actionButton(site, "export", async () =>
    download("gin-rummy.json", await site.ask("players/me/export", { patience: 30 })),
  );

/** @param {Site} site */
export const eraseButton = (site) =>
  askingButton(site, "erase", { name: site.player?.name ?? site.t("your_player") }, async () => {
    await site.ask("players/me", { method: "DELETE" });
    remember("name", null);
    await site.startAgain();
  });
