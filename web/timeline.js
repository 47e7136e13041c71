// The clock, with each foot's contacts and the checks' faults beneath it.
import { byId, el, refill } from "./dom.js";

/** @import { Session } from "./session.js" */

const slider = byId("time", HTMLInputElement);
const play = byId("play", HTMLButtonElement);

/** @param {Session} session */
export function wireTimeline(session) {
  const speed = byId("speed", HTMLSelectElement);
  speed.onchange = () => (session.speed = Number(speed.value));
  slider.oninput = () => session.seek(slider.valueAsNumber);
  play.onclick = () => session.play(!session.playing);

  /** @param {number} frames */
  const step = (frames) => {
    const { start = 0, rate = 30 } = session.figure?.clip ?? {};
    session.seek(start + (Math.round(session.elapsed * rate) + frames) / rate);
  };
  /** @type {Record<string, () => void>} */
  const keys = { " ": () => play.click(), ArrowLeft: () => step(-1), ArrowRight: () => step(1), f: () => session.frame() };
  addEventListener("keydown", (event) => {
    const owners = event.key === " " ? "button, input, select, summary, video" : "input, select, video";
    const isTaken = event.target instanceof Element && event.target !== slider && event.target.matches(owners);
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    keys[event.key]();
  });
}

/** @param {Session} session */
export function showTimeline(session) {
  const { clip, report, duration = 0 } = session.figure ?? {};
  Object.assign(slider, { min: clip?.start ?? 0, max: clip?.end ?? 0, disabled: !duration });
  Object.assign(play, { ariaLabel: session.playing ? "Pause" : "Play", disabled: !duration });
  /** @param {string} className @param {string} title @param {number} from @param {number} to */
  const span = (className, title, from, to) => {
    const mark = el("i", { className, title });
    Object.assign(mark.style, { left: `${(100 * (from - (clip?.start ?? 0))) / duration}%`, width: `${(100 * (to - from)) / duration}%` });
    return mark;
  };
  const places = typeof report === "object" ? report.checks.flatMap((it) => it.places) : [];
  refill(
    byId("spans"),
    clip?.contacts.map(({ role, start, end }) => span(role.startsWith("left") ? "left" : "right", `${role} planted`, start, end)),
    places.map(({ clip: name, status, what, time }) => name === clip?.name && time !== null && status !== "pass" && span(status, what, time, time)),
  );
  showClock(session);
}

/** @param {Session} session */
export function showClock({ figure, time, elapsed }) {
  slider.valueAsNumber = time;
  byId("clock").textContent = figure?.clip ? `${time.toFixed(2)} s · frame ${Math.round(elapsed * figure.clip.rate)}` : "At rest";
}
