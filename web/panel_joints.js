import { el, name, prose, toggle } from "./dom.js";

/** @import { Figure } from "./figure.js" */
/** @import { Session } from "./session.js" */

const DEEPEST_INDENT = 9;

/** The skeleton as a tree. @param {Session} session @param {Figure} figure */
export function jointsPanel(session, figure) {
  const { joints } = figure.entry;
  if (joints.length === 0) return [prose("It has no skeleton. The Rig panel fits one.")];
  const children = Map.groupBy(joints, (it) => it.parent);
  /** @param {number | null} parent @param {number} depth @returns {HTMLElement[]} */
  const below = (parent, depth) =>
    (children.get(parent) ?? []).flatMap((joint) => {
      const row = toggle([name(joint.name), el("small", {}, joint.socket ? "socket" : joint.role)], joint === session.joint, () => session.focusOn(figure, joint));
      row.style.paddingLeft = `${6 + 8 * Math.min(depth, DEEPEST_INDENT)}px`;
      // A plain chain stays in one column.
      return [row, ...below(joint.node, depth + Number((children.get(joint.node)?.length ?? 0) > 1))];
    });
  return [prose("Choose a joint to close in on it, and to see its weights."), el("div", { className: "list" }, below(null, 0))];
}
