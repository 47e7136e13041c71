import { fileOf } from "./api.js";
import { attempt, badge, button, el, name, prose } from "./dom.js";

/** @import { Check, Place } from "./api.js" */
/** @import { Figure } from "./figure.js" */
/** @import { Session } from "./session.js" */

const WORST_FIRST = ["fail", "warn", "pass", "unchecked"];
/** @type {WeakMap<Check, boolean>} */
const isOpen = new WeakMap();

/** @param {Session} session @param {Figure} figure */
function runChecks(session, figure) {
  const { entry } = figure;
  figure.report = "running";
  attempt("Checking", async () => {
    /** @type {Figure["report"]} */
    let report = { verdict: "unchecked", checks: [] };
    try {
      report = (await (await fileOf(entry, "checks"))?.json()) ?? "running";
    } finally {
      if (figure.entry.revision === entry.revision) figure.report = report;
      session.changed();
    }
  });
}

/** @param {Place} place */
const whereIs = ({ clip, time, joint, morph }) => [time === null ? "at rest" : `${clip} at ${time.toFixed(2)} s`, joint, morph].filter(Boolean).join(" · ");

/** Runs the checks when it is first opened, and again after each change. @param {Session} session @param {Figure} figure */
export function checksPanel(session, figure) {
  if (!figure.report) runChecks(session, figure);
  if (typeof figure.report !== "object") return [prose("Measuring every frame…")];
  const { verdict, checks } = figure.report;
  const sorted = checks.toSorted((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
  const sections = sorted.map((check) => {
    const isFault = check.status === "fail" || check.status === "warn";
    const places = check.places.map((it) => button([it.what, el("small", { className: it.status }, whereIs(it))], () => session.visit(figure, it)));
    const details = el(
      "details",
      { open: isOpen.get(check) ?? (isFault && check === sorted[0]), ontoggle: () => isOpen.set(check, details.open) },
      el("summary", { className: "row" }, name(check.name), badge(check.status)),
      isFault ? check.remedy && prose(check.remedy) : prose(check.summary),
      el("div", { className: "list" }, places),
    );
    return details;
  });
  return [el("h2", {}, "Verdict ", badge(verdict)), ...sections];
}
