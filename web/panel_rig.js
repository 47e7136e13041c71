import { post } from "./api.js";
import { attempt, badge, button, checkbox, el, name, prose, toggle } from "./dom.js";
import { canMove, movesFor, pin, pinning } from "./pins.js";

/** @import { Joint } from "./api.js" */
/** @import { Figure } from "./figure.js" */
/** @import { Session } from "./session.js" */

const FINGER = /Thumb|Index|Middle|Ring|Little/;
let showsFingers = false;

/** @param {Figure} figure @param {string} doing @param {string} route @param {object} [body] */
const change = (figure, doing, route, body) => attempt(doing, () => post(`figures/${figure.entry.id}/${route}`, body));

/** @param {Figure} figure */
const stemOf = ({ entry }) => entry.name.replace(/^builtin:|\.[^.]*$/g, "");

/** @param {Figure} figure @param {string} label @param {string} file @param {string} ending */
const download = (figure, label, file, ending = file) =>
  el("a", { className: "button", href: `api/figures/${figure.entry.id}/${file}`, download: `${stemOf(figure)}.${ending}` }, label);

/** @param {Figure} figure @param {Joint} joint */
function coordinates(figure, joint) {
  const place = figure.placeOf(joint);
  const fields = ["x", "y", "z"].map((axis, i) => {
    const field = el("input", { type: "number", step: "0.005", ariaLabel: axis, value: place.getComponent(i).toFixed(3) });
    field.onchange = () => field.value && pin(figure, movesFor(figure, joint, place.setComponent(i, field.valueAsNumber)));
    return field;
  });
  return [el("div", { className: "row" }, name(joint.name), el("small", {}, "metres")), el("div", { className: "row" }, fields)];
}

/** @param {Session} session @param {Figure} figure */
function placesSection(session, figure) {
  const { moving, joint } = session;
  const { fitted, pins, joints } = figure.entry;
  return [
    el("h2", {}, "Joints and sockets"),
    el(
      "div",
      { className: "actions" },
      toggle("Move", moving, () => session.setMoving(!moving)),
      !joints.some((it) => it.socket) && button("Add sockets", () => change(figure, "Adding sockets", "rig").then(() => session.setMoving(true))),
      pins.length > 0 && download(figure, "Save hints", "hints.toml"),
    ),
    moving && checkbox("Move the other side too", pinning.mirror, (it) => (pinning.mirror = it)),
    moving && !fitted && prose("A socket moves alone. Moving a joint fits a new skeleton and skin, without the file's clips.", "note warn"),
    ...(!moving ? [] : joint && canMove(joint) ? coordinates(figure, joint) : [prose("Drag a joint or a socket.")]),
    pins.length > 0 && el("div", { className: "actions" }, pins.map((it) => badge("warn", it))),
    pins.length > 0 && prose(`Use them with \`ossa rig ${fitted ? "--refit " : ""}--hints\`.`),
  ];
}

/** @param {Session} session @param {Figure} figure */
function rolesSection(session, figure) {
  const joints = figure.entry.joints.filter((it) => !it.socket);
  const rows = session.state.roles.filter((it) => showsFingers || !FINGER.test(it)).map((role) => {
    const choices = joints.map((it) => el("option", { value: `${it.node}`, selected: it.role === role }, it.name));
    const menu = el("select", { ariaLabel: role }, el("option", { value: "" }, "—"), choices);
    menu.onchange = () => change(figure, "Changing the role", "role", { role, node: menu.value ? Number(menu.value) : null });
    return el("div", { className: "row" }, name(role), menu);
  });
  const setFingers = (/** @type {boolean} */ shown) => {
    showsFingers = shown;
    session.changed();
  };
  const { roleProblem } = figure.entry;
  return [
    el("h2", {}, "Roles"),
    roleProblem && prose(`This is no humanoid yet: ${roleProblem}`, "note warn"),
    el("div", { className: "actions" }, download(figure, "Save map", "map.toml")),
    ...rows,
    checkbox("Fingers", showsFingers, setFingers),
  ];
}

/** Corrections, and the files that keep them. @param {Session} session @param {Figure} figure */
export function rigPanel(session, figure) {
  const { bare, fitted, edited, roleProblem, warnings, joints } = figure.entry;
  const canPin = !bare && !roleProblem && figure.character.parts.length > 0;
  return [
    el("h2", {}, "Character"),
    el(
      "div",
      { className: "actions" },
      bare && button("Rig this mesh", () => change(figure, "Rigging", "rig"), { className: "primary" }),
      download(figure, "Save GLB", "character.glb", edited ? "edited.glb" : "glb"),
      button("Undo all", () => change(figure, "Undoing", "revert"), { disabled: !edited }),
    ),
    ...warnings.map((it) => prose(it, "note warn")),
    ...(canPin ? placesSection(session, figure) : []),
    ...(!fitted && joints.length > 0 ? rolesSection(session, figure) : []),
  ];
}
