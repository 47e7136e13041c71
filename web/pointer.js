// A click picks a joint or a figure, a double click closes in, and a drag moves a joint.
import * as THREE from "three";
import { canMove, movesFor, pin } from "./pins.js";

/** @import { Session } from "./session.js" */
/** @import { Joint } from "./api.js" */
/** @import { Figure } from "./figure.js" */

const REACH_PX = 12;
const LEAST_DRAG_PX = 3;

/** @param {Session} session @param {THREE.Vector2} pixel @param {{figure: Figure, joints: Joint[]}[]} among */
function nearestJoint({ stage }, pixel, among, reach = REACH_PX) {
  const gaps = among.flatMap(({ figure, joints }) => joints.map((joint) => ({ figure, joint, gap: stage.project(figure.worldOf(joint))?.distanceTo(pixel) ?? Infinity })));
  return gaps.filter((it) => it.gap < reach).sort((a, b) => a.gap - b.gap).at(0);
}

/** @param {Session} session @param {THREE.Vector2} pixel */
const nearestOfAll = (session, pixel) => nearestJoint(session, pixel, session.figures.map((figure) => ({ figure, joints: figure.entry.joints })), 4 * REACH_PX);

/** @param {Session} session @param {THREE.Vector2} pixel */
function movableAt(session, pixel) {
  const { figure, moving } = session;
  return figure && moving ? nearestJoint(session, pixel, [{ figure, joints: figure.entry.joints.filter(canMove) }]) : undefined;
}

/** @param {Session} session */
export function watchPointer(session) {
  const { stage } = session;
  const { canvas } = stage;
  let pressed = new THREE.Vector2();
  /** @type {{figure: Figure, joint: Joint, moves?: Map<Joint, THREE.Vector3>} | undefined} */
  let held;

  /** @param {PointerEvent} event */
  const press = (event) => {
    pressed = stage.pixelOf(event);
    held = event.button === 0 ? movableAt(session, pressed) : undefined;
    if (!held) return;
    event.stopImmediatePropagation(); // The camera stays.
    canvas.setPointerCapture(event.pointerId);
    session.select(held.figure, held.joint);
  };
  canvas.addEventListener("pointerdown", press, { capture: true });

  canvas.addEventListener("pointermove", (event) => {
    const pixel = stage.pixelOf(event);
    canvas.style.cursor = held ? "grabbing" : movableAt(session, pixel) ? "grab" : "";
    if (!held || (!held.moves && pixel.distanceTo(pressed) < LEAST_DRAG_PX)) return;
    const { figure, joint } = held;
    const from = figure.worldOf(joint);
    const to = stage.unproject(pixel, from).sub(stage.unproject(pressed, from)).add(from);
    held.moves = movesFor(figure, joint, figure.root.worldToLocal(to));
    session.marks = [...held.moves.values()].map((it) => figure.root.localToWorld(it.clone()));
    session.redraw();
  });

  canvas.addEventListener("pointerup", async (event) => {
    const pixel = stage.pixelOf(event);
    const dropped = held;
    held = undefined;
    if (dropped?.moves) {
      await pin(dropped.figure, dropped.moves);
      session.marks = [];
      session.redraw();
    } else if (!dropped && event.button === 0 && pixel.distanceTo(pressed) < LEAST_DRAG_PX) {
      // Weights are of use with the skeleton hidden.
      const near = nearestOfAll(session, pixel);
      const hit = nearestJoint(session, pixel, session.visibleJoints) ?? (session.show.weights ? near : undefined);
      const figure = hit?.figure ?? near?.figure ?? session.figure;
      if (figure) session.select(figure, hit?.joint);
    }
  });

  canvas.addEventListener("dblclick", (event) => {
    const near = nearestOfAll(session, stage.pixelOf(event));
    if (near) session.focusOn(near.figure, near.joint);
    else session.frame();
  });
}
