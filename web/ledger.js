// What became of each video in a drop folder.
import { post } from "./api.js";
import { attempt, badge, button, byId, el, prose, refill } from "./dom.js";

/** @import { Entry, Ledger, Row } from "./api.js" */

/** @param {string} route @param {Row} row */
function watch(route, { video, reason }) {
  const player = el("video", { src: `api/${route}/review.mp4`, controls: true, autoplay: true, loop: true, muted: true });
  refill(byId("review"), el("h2", {}, video), player, reason && prose(reason));
}

/** @param {string} time */
function localTime(time) {
  const date = new Date(time);
  return Number.isNaN(date.getTime()) ? time : date.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

/** @param {Ledger[]} ledgers @param {(entry: Entry) => Promise<void>} onOpen Is given a clip that has been put on the stage. */
export function showLedgers(ledgers, onOpen) {
  const sections = ledgers.flatMap(({ name, problem, rows }, index) => {
    const lines = rows.map((row, number) => {
      const route = `ledgers/${index}/${number}`;
      const open = () => attempt(`Opening ${row.clip}`, () => post(`${route}/open`).then(({ figure }) => figure && onOpen(figure)));
      const actions = el("div", { className: "actions" }, row.hasReview && button("Review", () => watch(route, row)), row.hasClip && button("Open clip", open, { title: row.clip }));
      const cells = [el("small", {}, localTime(row.time)), row.video, badge(row.outcome), row.reason, actions];
      return el("tr", {}, cells.map((it) => el("td", {}, it)));
    });
    const counts = [...Map.groupBy(rows, (it) => it.outcome)].map(([outcome, all]) => badge(outcome, `${all.length} ${outcome}`));
    const heading = el("tr", {}, ["Time", "Video", "Outcome", "Reason", ""].map((it) => el("th", {}, it)));
    return [
      el("h2", {}, name),
      problem && prose(problem, "note fail"),
      el("div", { className: "actions" }, counts),
      rows.length > 0 ? el("table", {}, heading, lines.reverse()) : prose("No video yet. `ossa watch` adds a row for each that arrives."),
    ];
  });
  refill(byId("rows"), sections);
  if (!byId("review").hasChildNodes()) byId("review").append(prose("Choose Review to see a capture beside its video."));
}
