// What is drawn, and the names that float over it.
import * as THREE from "three";
import { button, byId, el, refill, toggle } from "./dom.js";

/** @import { Session } from "./session.js" */

const LAYERS = /** @type {const} */ ([["body", "Body"], ["skeleton", "Skeleton"], ["sockets", "Sockets"], ["weights", "Weights"]]);
const RULES = /** @type {const} */ ([
  ["linear", "Linear", "Linear skinning, as engines do it"],
  ["blend", "Blended", "Dual quaternions on the limbs, linear on the trunk"],
  ["dual", "Dual", "Dual quaternions everywhere"],
  ["both", "Compare", "Linear beside blended"],
]);

/** @param {Session} session */
export function showToolbar(session) {
  const { show, stage } = session;
  const layers = LAYERS.map(([key, label]) =>
    toggle(label, show[key], () => {
      show[key] = !show[key];
      session.changed();
    }),
  );
  const rules = RULES.map(([rule, label, title]) => toggle(label, session.skinning === rule, () => session.setSkinning(rule), { title }));
  const views = [
    button("Front", () => stage.orbit({ yaw: 0, pitch: 0 })),
    button("Side", () => stage.orbit({ yaw: 90, pitch: 0 })),
    button("Fit", () => session.frame(), { title: "See everyone (F)" }),
  ];
  refill(byId("toolbar"), [layers, rules, views].map((it) => el("div", { className: "group" }, it)));
}

/** @param {Session} session */
export function showLabels(session) {
  const { stage, figures } = session;
  /** @param {string} text @param {THREE.Vector2 | undefined} at @param {string} className */
  const label = (text, at, className) => {
    const span = at && el("span", { className }, text);
    if (span) Object.assign(span.style, { left: `${at.x}px`, top: `${at.y}px` });
    return span;
  };
  const labels = session.visibleJoints.flatMap(({ figure, joints }) => {
    const named = figure === session.figure ? joints.filter((it) => it.socket || it === session.joint) : [];
    const top = figure.root.localToWorld(figure.bounds.getCenter(new THREE.Vector3()).setY(figure.bounds.max.y));
    if (figure.travels) top.add(figure.drift);
    return [
      figures.length > 1 && label(figure.entry.name, stage.project(top), figure === session.figure ? "chosen" : ""),
      ...named.map((it) => label(it.name.replace(/^socket\./, ""), stage.project(figure.worldOf(it)), it === session.joint ? "chosen" : "socket")),
    ];
  });
  const panes = stage.panes > 1 ? ["Linear", "Blended"] : [];
  refill(byId("labels"), labels, panes.map((it, pane) => label(it, new THREE.Vector2((pane / 2 + 0.25) * stage.canvas.clientWidth, 36), "")));
}
