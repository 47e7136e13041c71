#include <nlohmann/json.hpp>

#include "cli/fix_flag.h"
#include "cli/flags.h"
#include "cli/gear_flags.h"
#include "cli/prop_flags.h"

namespace ossa::cli {
namespace {

using Json = nlohmann::ordered_json;
using Kind = GearRequest::Kind;
using enum Option::Count;

struct Job : DressJob {
  std::string made_on;
  std::string look;
};

void describe(const PropReport& prop, Json& item, std::string& line) {
  item["prop"] = prop_kind_names[static_cast<int>(prop.kind)];
  item["size"] = prop.size;
  line += fmt::format(", {:.2f} of the height", prop.size);
  if (prop.resting_share) {
    item["resting_pct"] = 100 * *prop.resting_share;
    item["floating"] = prop.floating;
    line += fmt::format(", {:.0f}% rests on the body{}", 100 * *prop.resting_share,
                        prop.floating ? ": floating" : "");
  }
  for (const auto& [clip, time_s, joint] : prop.strikes) {
    item["through_body"].push_back({{"clip", clip}, {"time_s", time_s}, {"joint", joint}});
  }
}

void run(Job job, Outcome& outcome) {
  const auto has = [&](Kind kind) {
    return std::ranges::count(job.requests, kind, &GearRequest::kind) > 0;
  };
  if (!job.made_on.empty() && !has(Kind::garment)) fail("--made-on needs a garment to go with it");
  if (!job.look.empty() && !has(Kind::shell)) fail("--look needs a --shell to go with it");
  for (GearRequest& request : job.requests) {
    request.made_on = job.made_on;
    request.look = job.look;
  }
  const DressReport report = dress(job, outcome.warnings);
  describe(report, outcome);
  outcome.written = report.written;
  outcome.changes = report.changes;
}

/// `--split` takes "items" here, as well as what it takes in every command.
void add_split_items(Command& command, bool& split_items) {
  Option& split = *std::ranges::find(command.options, "--split", &Option::names);
  split.placeholder = "items|clips";
  split.help = "Write one file for each item beside the bare body, or for each clip";
  split.take = [&split_items, usual = split.take](const std::string& text) {
    if (text != "items" && text != "clips")
      fail("cannot split by \"{}\"; give items or clips", text);
    split_items = text == "items";
    if (!split_items) usual(text);
  };
}

}  // namespace

void describe(const DressReport& report, Outcome& outcome) {
  Json items = Json::array();
  for (const auto& [name, source, method, wear, measures, file, prop] : report.items) {
    const std::string_view kind = wear_kind_names[static_cast<int>(wear.kind)];
    items.push_back({{"name", name},
                     {"source", source},
                     {"kind", kind},
                     {"method", method},
                     {"layer", wear.layer},
                     {"vertices", measures.vertices},
                     {"triangles", measures.triangles},
                     {"median_gap_mm", 1000 * measures.median_gap_m},
                     {"covered_pct", 100 * measures.covered_share},
                     {"hangs_free", wear.hangs_free},
                     {"hides", wear.hides}});
    if (!wear.socket.empty()) items.back()["socket"] = wear.socket;
    if (!file.empty()) items.back()["file"] = to_string(file);
    std::string line = fmt::format("{}: {} ({}), layer {}", name, kind, method, wear.layer);
    if (!wear.socket.empty()) line += ", on " + wear.socket;
    if (wear.kind == WearKind::garment) {
      line += fmt::format(", {:.1f} mm off the skin, covers {:.0f}% of it, hides {} patch{}",
                          1000 * measures.median_gap_m, 100 * measures.covered_share,
                          wear.hides.size(), wear.hides.size() == 1 ? "" : "es");
    }
    if (prop) describe(*prop, items.back(), line);
    outcome.lines.push_back(std::move(line));
  }
  if (report.removed_faces > 0)
    outcome.lines.push_back(fmt::format("removed {} hidden faces", report.removed_faces));
  outcome.add_json(Json{{"items", items}, {"removed_faces", report.removed_faces}}.dump(
      -1, ' ', false, Json::error_handler_t::replace));
  if (report.fix) add_fix(*report.fix, outcome);
}

Command::Take into(std::vector<GearRequest>& requests, Kind kind) {
  return
      [&requests, kind](const std::string& text) { requests.push_back(gear_request(kind, text)); };
}

void add_gear_flags(Command& command, DressJob& job) {
  command.option("--shell", "NAME[=#RRGGBB]",
                 "Grow chest_sleeveless, chest_long_sleeves, legs_long, gloves, feet, or what a "
                 "TOML file defines; may be repeated",
                 into(job.requests, Kind::shell), any);
  add_prop_flags(command, job.props);
  add_fix_flag(command, job.fix);
  command.flag("--remove-hidden", "Delete the patches of skin that gear hides",
               set(job.remove_hidden, true));
}

Command dress_command() {
  const auto job = std::make_shared<Job>();
  Command command{"dress", "Fit clothes and gear to a body and all its shapes",
                  "ossa dress bodies.glb coat.obj --shell legs_long -o knight.glb"};
  command.argument("BODY", "A rigged humanoid, dressed or not, or builtin:mannequin",
                   into(job->body));
  command.argument("ITEM",
                   "Garments, innermost first: meshes or .mhclo files; ITEM@head says where",
                   into(job->requests, Kind::garment), any);
  add_save_flags(command, job->save);
  add_split_items(command, job->split_items);
  command.option("--made-on", "BODY", "The body that the garments were modelled on",
                 into(job->made_on));
  command.option("--look", "MODEL", "Give shells the bulk and textures of this dressed figure",
                 into(job->look));
  add_gear_flags(command, *job);
  command.option("--map", "FILE", "Humanoid map of the body", into(job->map));
  add_read_flags(command, job->read);
  command.run = [job](Outcome& outcome) { run(*job, outcome); };
  return command;
}

}  // namespace ossa::cli
