import { attempt, button, checkbox, el, name, prose, toggle } from "./dom.js";

/** @import { Figure } from "./figure.js" */
/** @import { Session } from "./session.js" */

/** @param {string} title @param {HTMLElement[]} rows */
const section = (title, rows) => (rows.length > 0 ? [el("h2", {}, title), ...rows] : []);

/** Templates, morphs and gear. @param {Session} session @param {Figure} figure */
export function shapePanel(session, figure) {
  const { extras, parts } = figure.character;
  /** @param {string} morph @param {number} least */
  const slider = (morph, least) => {
    const weight = figure.weightOf(morph);
    const shown = el("output", {}, weight.toFixed(2));
    const range = el("input", { type: "range", ariaLabel: morph, min: `${Math.min(least, weight)}`, max: `${Math.max(1, weight)}`, step: "0.01", value: `${weight}` });
    range.oninput = () => {
      figure.setWeights({ [morph]: range.valueAsNumber });
      shown.value = range.valueAsNumber.toFixed(2);
      session.redraw();
    };
    return el("div", { className: "row" }, name(morph), range, shown);
  };
  /** @param {string} [template] */
  const wear = (template) => attempt("Shaping", () => figure.setTemplate(template).then(() => session.changed()));
  /** @param {boolean} isGear */
  const switches = (isGear) =>
    [...new Set(parts.filter((it) => !!it.wear === isGear).map((it) => it.name))].map((part) =>
      checkbox(part || "Unnamed", !figure.off.has(part), (shown) => {
        figure.showParts({ [part]: shown });
        session.changed();
      }),
    );

  const templates = extras.templates.map((it) => toggle(it.name, it.name === figure.template, () => wear(it.name)));
  const hasMorphs = figure.shapes.length + figure.expressions.length + templates.length > 0;
  return [
    ...section("Templates", templates.length > 0 ? [el("div", { className: "actions" }, templates)] : []),
    ...section("Shapes", figure.shapes.map((it) => slider(it, -1))),
    ...section("Expressions", figure.expressions.map((it) => slider(it, 0))),
    hasMorphs ? el("div", { className: "actions" }, button("Reset", () => wear())) : prose("It has no morphs. `ossa morph` and `ossa body` make them."),
    ...section("Gear", switches(true)),
    ...section("Meshes", switches(false)),
  ];
}
