#include <nlohmann/json.hpp>

#include "cli/checking.h"
#include "cli/flags.h"
#include "ossa/base/parse.h"
#include "ossa/base/plural.h"
#include "ossa/base/text.h"
#include "ossa/pipeline/capture/sidecar.h"
#include "ossa/pipeline/capture/watch.h"

namespace ossa::cli {
namespace {

using Json = nlohmann::ordered_json;
using enum Option::Count;

void add_json(Outcome& outcome, const Json& members) {
  outcome.add_json(members.dump(-1, ' ', false, Json::error_handler_t::replace));
}

Command::Take into_paths(std::vector<Path>& paths) {
  return [&paths](const std::string& text) { paths.push_back(to_path(text)); };
}

Option& option_named(Command& command, std::string_view names) {
  return *std::ranges::find(command.options, names, &Option::names);
}

mocap::Quality parse_quality(std::string_view text) {
  if (text == "fast") return mocap::Quality::fast;
  if (text == "best") return mocap::Quality::best;
  fail("\"{}\" is not a quality; give fast or best", text);
}

void add_capture_flags(Command& command, CaptureJob& job) {
  command.option("--name", "NAME", "Name of the clip (default: the video's stem)", into(job.name));
  command.option("--character", "FILE", "Put the motion on this character", into(job.character));
  command.option("--map", "FILE", "Humanoid map of the character", into(job.map));
  command.option("--skeleton", "FAMILY", "Or on the joints of unreal, mixamo, vrm or godot",
                 parsed(job.skeleton, family_named));
  command.option("--height", "METRES", "The performer's height, which sets the scale",
                 parsed(job.solve.height_m,
                        [](std::string_view text) { return parse_number(text, 0.5f, 2.8f); }));
  command.option(
      "--person", "N", "Follow the Nth person from the left (default: the most prominent)",
      parsed(job.track.person, [](std::string_view text) { return parse_integer(text, 1, 99); }));
  command.option("--quality", "LEVEL", "fast, or best (the default)",
                 parsed(job.track.quality, parse_quality));
  command.option("--max-duration", "SECONDS", "Refuse a longer take (default: 600)",
                 parsed(job.track.max_duration_s,
                        [](std::string_view text) { return parse_number(text, 0.1f, 3600); }));
  command.option("--cameras", "FILE", "A known calibration, as Pose2Sim or Anipose write it",
                 into(job.cameras));
  add_clip_flags(command, job.clip);
  std::erase_if(command.options, [](const Option& it) { return it.names == "--split"; });
  option_named(command, "--fps").help = "Frames a second (default: 30, or the landmarks' own)";
  option_named(command, "--trim").help = "Keep only these seconds of the video";
  command.flag("--with-mesh", "Write the character into an FBX too", set(job.with_mesh, true));
  command.flag("--no-qc", "Draw no review video", set(job.review, false));
  command.option("--bank", "FILE", "Add the clip to this GLB, unless it fails its checks",
                 into(job.bank));
  command.flag("--replace", "Overwrite the bank's clip of the same name", set(job.replace, true));
  command.option("--ledger", "FILE", "Append the outcome to this TSV file", into(job.ledger));
  add_check_flags(command, job.checks);
  add_read_flags(command, job.read);
}

void describe(const CaptureReport& take, Outcome& outcome) {
  const Clip& clip = take.result.clips.front();
  outcome.lines.push_back(fmt::format("{}: {:.2f} s at {:.4g} fps, {}, a performer of {:.2f} m",
                                      take.name, time_range(clip).duration_s(), take.capture.fps,
                                      counted(clip.contacts.size(), "contact"),
                                      take.capture.height_m));
  outcome.add_json(take_json(take));
  if (!take.banked_as.empty()) add_json(outcome, {{"banked_as", take.banked_as}});
  add_checks(take.checks, outcome);
  std::ranges::copy(take.failures, std::back_inserter(outcome.failures));
  outcome.written = take.written;
  outcome.changes = take.changes;
}

void describe(const WatchReport& report, Outcome& outcome) {
  Json takes = Json::array();
  std::size_t rejected = 0;
  for (const LedgerRow& row : report.rows) {
    takes.push_back({{"video", row.video},
                     {"outcome", row.outcome},
                     {"reason", row.reason},
                     {"clip", to_string(ledger_file(report.ledger, row.clip))},
                     {"original", to_string(ledger_file(report.ledger, row.original))}});
    rejected += row.outcome == "rejected" ? 1 : 0;
    if (row.outcome == "ok" || row.outcome == "warned") continue;
    outcome.failures.push_back(fmt::format("{}: {}", row.video, row.reason));
  }
  add_json(outcome, {{"ledger", to_string(report.ledger)}, {"takes", takes}});
  outcome.lines.push_back(
      fmt::format("{} captured, {} rejected", report.rows.size() - rejected, rejected));
  outcome.written = report.written;
  if (!report.rows.empty()) outcome.written.push_back(report.ledger);
}

}  // namespace

Command mocap_command() {
  const auto job = std::make_shared<CaptureJob>();
  Command command{"mocap", "Capture motion from video, onto any character",
                  "ossa mocap IMG_4242.mov --name head_nod --character hero.glb -o head_nod.fbx"};
  command.argument("VIDEO", "One video of the take, or several from different places",
                   into_paths(job->videos), any);
  add_save_flags(command, job->save);
  command.option("--from-landmarks", "FILE",
                 "Solve these landmarks, COCO keypoints or TRC points; may be repeated for views",
                 into_paths(job->landmarks), any);
  add_capture_flags(command, *job);
  command.run = [job](Outcome& outcome) {
    describe(capture_take(*job, outcome.warnings), outcome);
  };
  return command;
}

Command watch_command() {
  const auto job = std::make_shared<WatchJob>();
  Command command{"watch", "Capture every video that is dropped into a folder",
                  "ossa watch inbox -o clips --character hero.glb --bank hero-moves.glb"};
  command.argument("DIR", "The drop folder", into(job->folder));
  add_save_flags(command, job->take.save);
  Option& output = option_named(command, "-o,--output");
  output.placeholder = "CLIPS";
  output.help = "Folder for the clips";
  command.option("--format", "EXTENSION", "Of the clips: glb (the default), fbx, usdz, bvh, ...",
                 [job = job.get()](const std::string& text) {
                   job->extension = text.starts_with('.') ? text : "." + text;
                 });
  command.flag("--once", "Work through what is there, and exit", set(job->once, true));
  command.option(
      "--settle", "SECONDS", "A file has arrived once it is unchanged for so long (default: 3)",
      parsed(job->settle_s, [](std::string_view text) { return parse_number(text, 0, 3600); }));
  add_capture_flags(command, job->take);
  job->on_outcome = [](const LedgerRow& row) {
    fmt::print(stderr, "{}\n", printable(fmt::format("{}: {}", row.video, row.outcome)));
  };
  command.run = [job](Outcome& outcome) { describe(watch_folder(*job), outcome); };
  return command;
}

}  // namespace ossa::cli
