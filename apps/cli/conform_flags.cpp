#include "cli/conform_flags.h"

#include <nlohmann/json.hpp>

#include "ossa/base/parse.h"
#include "ossa/base/text.h"

namespace ossa::cli {
namespace {

using Json = nlohmann::ordered_json;

void set_member(Outcome& outcome, const char* key, Json value) {
  outcome.add_json(
      Json{{key, std::move(value)}}.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace

void add_conform_flags(Command& command, ConformOptions& options) {
  command.option("--height", "METRES", "Scale the character to this height, with its clips",
                 parsed(options.height_m,
                        [](std::string_view text) { return parse_number(text, 1e-3f, 1e3f); }));
  command.option("--skeleton", "FAMILY",
                 "Use the joint names, hierarchy and axes of unreal, mixamo, vrm or godot",
                 parsed(options.skeleton, family_named));
}

void add_game_ready_flags(Command& command, GameReadyOptions& options) {
  command.flag("--sockets", "Add sockets for the hands, head, back and belt",
               set(options.sockets, true));
  command.option("--max-triangles", "N", "Simplify the meshes to at most N triangles in all",
                 parsed(options.max_triangles, [](std::string_view text) {
                   return parse_integer(text, 4, 1'000'000'000);
                 }));
  command.option("--lod", "SHARES",
                 "Also write OUT_lod1, OUT_lod2, ... with these shares of the triangles: 0.5,0.25",
                 parsed(options.lods, parse_lods));
}

void add_like_flag(Command& command, std::string& model) {
  command.option("--like", "RIGGED", "Fit the skeleton of this rigged file, and take its clips",
                 into(model));
}

void describe(const LikeReport& report, Outcome& outcome) {
  std::ranges::copy(report.failures, std::back_inserter(outcome.failures));
  const LikeFit& fit = report.fit;
  outcome.lines.push_back(fmt::format("skeleton fitted by likeness, {:.0f}% sure, with {} clips",
                                      100 * fit.confidence, report.clips));
  set_member(outcome, "like",
             {{"confidence", fit.confidence},
              {"gap", fit.gap},
              {"strain", fit.strain},
              {"outside", fit.outside},
              {"hanging", fit.hanging},
              {"clips", report.clips}});
}

void describe(const ConformReport& report, Outcome& outcome) {
  if (report.scale != 1) {
    outcome.lines.push_back(
        fmt::format("scaled by {:.4g} to a height of {:.4g} m", report.scale, report.height_m));
  }
  if (report.height_m > 0) set_member(outcome, "height_m", report.height_m);
  if (!report.converted) return;
  const ConvertReport& converted = *report.converted;
  std::string line =
      fmt::format("skeleton converted, keeping {} extra joints", converted.kept.size());
  if (!converted.added.empty()) line += "; added " + join(converted.added);
  outcome.lines.push_back(std::move(line));
  set_member(
      outcome, "converted",
      {{"added", converted.added}, {"kept", converted.kept}, {"removed", converted.removed}});
}

void describe(const GameReadyReport& report, Outcome& outcome) {
  std::ranges::copy(report.failures, std::back_inserter(outcome.failures));
  if (report.levels.empty()) return;
  Json levels = Json::array();
  for (const auto& [path, level] : report.levels) {
    outcome.lines.push_back(
        fmt::format("{}: {} of {} triangles, off by {:.2g} mm on average and {:.3g} mm at most",
                    path.empty() ? "simplified" : to_string(path.filename()), level.triangles,
                    level.triangles_before, 1000 * level.mean_error_m, 1000 * level.worst_error_m));
    levels.push_back({{"file", path.empty() ? Json() : Json(to_string(path))},
                      {"triangles", level.triangles},
                      {"triangles_before", level.triangles_before},
                      {"mean_error_mm", 1000 * level.mean_error_m},
                      {"worst_error_mm", 1000 * level.worst_error_m}});
  }
  set_member(outcome, "lods", std::move(levels));
}

}  // namespace ossa::cli
