// The lists of characters and clips.
import { post } from "./api.js";
import { attempt, badge, button, byId, el, name, refill, toggle } from "./dom.js";

/** @import { Clip } from "./api.js" */
/** @import { Session } from "./session.js" */

/** @type {Clip | undefined} */
let lastClip;

/** @param {Session} session */
export function showCast(session) {
  const { figures, figure } = session;
  const rows = figures.map((it) => {
    const { id, name: title, problem, warnings } = it.entry;
    const close = () => attempt("Closing", () => post(`figures/${id}/close`));
    return el(
      "div",
      {},
      toggle(title, it === figure, () => session.select(it), { className: "name", title }),
      problem && badge("fail", "stale"),
      warnings.length > 0 && Object.assign(badge("warn", `${warnings.length}`), { title: "Warnings, which the Rig panel lists" }),
      button("×", close, { ariaLabel: `Close ${title}`, className: "quiet" }),
    );
  });
  refill(byId("figures"), rows);

  const filter = byId("clip-filter", HTMLInputElement);
  const clips = figure?.entry.clips ?? [];
  Object.assign(filter, { hidden: clips.length < 12, oninput: () => showCast(session) });
  const wanted = filter.hidden ? "" : filter.value.toLowerCase();
  const choices = clips.filter((it) => it.name.toLowerCase().includes(wanted)).map((clip) => {
    const play = () => {
      session.choose(clip);
      session.play(true);
    };
    return toggle([name(clip.name || "Unnamed"), el("small", {}, `${(clip.end - clip.start).toFixed(1)} s`)], clip === figure?.clip, play);
  });
  refill(byId("clips"), figure && toggle("Rest pose", !figure.clip, () => session.choose(undefined)), choices);
  if (figure?.clip !== lastClip) byId("clips").querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  lastClip = figure?.clip;
}
