// Building the page. Names from files only ever become text nodes.
import { messageOf } from "./api.js";

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {(Child | Child[])[]} children */
const present = (children) => children.flat().flatMap((it) => it || []);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} [properties] @param {...(Child | Child[])} children
 */
export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...present(children));
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** @template {HTMLElement} [T=HTMLElement] @param {string} id @param {new () => T} [type] @returns {T} */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {T} */ (element);
}

/** Replaces the content, and leaves the keyboard on the same control. @param {HTMLElement} box @param {...(Child | Child[])} children */
export function refill(box, ...children) {
  const controls = () => /** @type {HTMLElement[]} */ ([...box.querySelectorAll("button, input, select, summary")]);
  const focused = controls().findIndex((it) => it === document.activeElement);
  box.replaceChildren(...present(children));
  controls()[focused]?.focus({ preventScroll: true });
}

/** @param {Child | Child[]} label @param {() => unknown} onclick @param {Partial<HTMLButtonElement>} [properties] */
export const button = (label, onclick, properties = {}) => el("button", { onclick, ...properties }, label);

/** @param {Child | Child[]} label @param {boolean} pressed @param {() => unknown} onclick @param {Partial<HTMLButtonElement>} [properties] */
export const toggle = (label, pressed, onclick, properties = {}) => button(label, onclick, { ariaPressed: String(pressed), ...properties });

/** Cut short where it does not fit. @param {string} text */
export const name = (text) => el("span", { className: "name", title: text }, text);

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => void} set */
export function checkbox(label, checked, set) {
  const box = el("input", { type: "checkbox", checked, onchange: () => set(box.checked) });
  return el("label", { className: "row" }, box, name(label));
}

/** The server's messages put commands in backquotes. @param {string} text @param {string} [className] */
export const prose = (text, className = "quiet") => el("p", { className }, text.split("`").map((part, i) => (i % 2 ? el("code", {}, part) : part)));

/** @param {string} status @param {string} [text] */
export const badge = (status, text = status) => el("span", { className: `badge ${/^[a-z]+$/.test(status) ? status : ""}` }, text);

/** @param {unknown} error */
export function complain(error) {
  const close = button("×", () => alert.remove(), { ariaLabel: "Dismiss" });
  const alert = el("p", { className: "note fail", role: "alert" }, messageOf(error), close);
  byId("alerts").replaceChildren(alert);
}

/** Says what is going on while `work` runs, and why it failed if it does. @param {string} doing @param {() => Promise<unknown>} work */
export async function attempt(doing, work) {
  const notice = el("span", {}, ` ${doing}…`);
  byId("status").append(notice);
  await work().catch(complain);
  notice.remove();
}

/** @param {string} question @param {string[]} answers @returns {Promise<number>} -1 if none is given. */
export function ask(question, answers) {
  const dialog = byId("question", HTMLDialogElement);
  const choices = [...answers, "Cancel"].map((it, i) => button(it, () => dialog.close(it), { className: i ? "" : "primary" }));
  dialog.replaceChildren(el("p", {}, question), el("div", { className: "actions" }, choices));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(answers.indexOf(dialog.returnValue))));
}
