// Asking before something is done that cannot be undone.
/** @import { Child } from "../common/dom.js" */
/** @import { Desk } from "./desk.js" */
import { Refusal } from "../client/requests.js";
import { button, h, ignorePressesBriefly } from "../common/dom.js";
import { isAborted, isProblem } from "../common/service.js";
import { valuesOf } from "./parts.js";

/**
 * @typedef {object} Question
 * @property {string} title it names whom or what this affects
 * @property {string} [meaning]
 * @property {Child[]} [fields]
 * @property {string} yes the label of the button that does it
 * @property {boolean} [isHarmless]
 * @property {(values: Record<string, string>) => Promise<Child | void>} act it may give a
 *   `copyField`, which is shown in the dialog, or a text, which is news on the page
 */

/** The dialog closes with its screen. A change that is on its way still says how it ended.
 * @param {Desk} desk @param {Question} question */
export function askFirst(desk, { title, meaning, fields = [], yes, isHarmless, act }) {
  const [{ t, screenSignal }, refusal] = [desk, h("p.caution", { role: "alert", hidden: true })];
  const heading = h("h2", { id: "question" }, h("bdi", {}, title));
  const inputs = h("fieldset.stack", { hidden: !fields.length }, ...fields);
  const no = button("no", t("back"), () => dialog.close());
  const buttons = h("div.row", {}, no, h(`button.${isHarmless ? "primary" : "danger"}`, {}, yes));
  const form = h("form", { onsubmit }, meaning && h("p", {}, meaning), inputs, refusal, buttons);
  const dialog = /** @type {HTMLDialogElement} */ (
    h("dialog.question", { "aria-labelledby": "question" }, heading, form)
  );
  /** @type {Record<string, string>} */
  let values = {};

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    if (!inputs.hasAttribute("disabled")) values = valuesOf(form);
    form.ariaBusy = "true";
    no.toggleAttribute("disabled", true);
    try {
      showOutcome(await act(values));
    } catch (error) {
      if (isProblem(error)) showRefusal(error);
      else if (!isAborted(error)) throw error;
    } finally {
      form.ariaBusy = "false";
      no.toggleAttribute("disabled", false);
    }
  }
  /** @param {Child | void} outcome */
  function showOutcome(outcome) {
    if (!(outcome instanceof Element)) dialog.close();
    else if (!dialog.open)
      desk.tell(
        `${outcome.querySelector("label")?.textContent} ${outcome.querySelector("input")?.value}`,
      );
    else {
      const done = button("done", t("done"), () => dialog.close(), "primary");
      form.replaceWith(h("div.stack", { role: "status" }, outcome), done);
      heading.textContent = t("code.ready");
      done.focus();
    }
    if (typeof outcome === "string") desk.tell(outcome);
  }
  /** @param {Parameters<Desk["explain"]>[0]} problem */
  function showRefusal(problem) {
    if (!dialog.open) return desk.showProblem(problem);
    // With no answer it may have been done, so only the very same request may go again.
    const isUnknown = !(problem instanceof Refusal);
    inputs.toggleAttribute("disabled", isUnknown);
    refusal.textContent = isUnknown ? t("no_answer", { yes }) : desk.explain(problem);
    refusal.hidden = false;
    refusal.scrollIntoView({ block: "nearest" });
  }

  dialog.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && form.ariaBusy === "true") event.preventDefault();
  });
  dialog.addEventListener("close", () => dialog.remove());
  screenSignal.addEventListener("abort", () => dialog.close());
  desk.clearMessages();
  desk.root.append(dialog);
  dialog.showModal();
  ignorePressesBriefly(buttons);
}

/** A button that asks first. Its message `key` has `.question` and `.meaning` beside it.
 * @param {Desk} desk @param {string} key @param {Record<string, unknown>} values
 * @param {Question["act"]} act @param {string} [style] */
export function askingButton(desk, key, values, act, style) {
  const [title, meaning] = ["question", "meaning"].map((part) => desk.t(`${key}.${part}`, values));
  const yes = desk.t(key);
  return button(key, yes, () => askFirst(desk, { title, meaning, yes, act }), style);
}
