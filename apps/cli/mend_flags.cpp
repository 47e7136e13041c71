#include "cli/mend_flags.h"

#include <nlohmann/json.hpp>

#include "ossa/base/parse.h"

namespace ossa::cli {

void add_mend_flags(Command& command, std::optional<MendOptions>& options) {
  const auto asked = [&options]() -> MendOptions& {
    return options ? *options : options.emplace();
  };
  command.option("--twist", "METHOD",
                 "Mend roll with joints (the default), with a ramp of weights alone, or off",
                 [asked](const std::string& text) { asked().twist = parse_twist_method(text); });
  command.flag("--no-helpers", "Add no half-angle joints at elbows and knees",
               [asked](const std::string&) { asked().half_angles = false; });
  command.flag("--correctives", "Add pose-driven morphs that keep the limbs' volume",
               [asked](const std::string&) { asked().correctives = true; });
  command.option(
      "--smooth", "N", "Smooth all weights lightly, N times",
      [asked](const std::string& text) { asked().smooth = parse_integer(text, 0, 100); });
}

void describe(const MendOutcome& mended, Outcome& outcome) {
  using Json = nlohmann::ordered_json;
  const MendReport& report = mended.report;
  Json json{{"steps", Json::array()},
            {"added_joints", report.added_joints},
            {"correctives", report.correctives},
            {"before", Json::object()},
            {"after", Json::object()},
            {"notes", mended.notes}};
  for (const MendStep& step : report.steps) {
    json["steps"].push_back({{"name", step.name}, {"text", step.text}, {"undone", step.undone}});
  }
  for (const std::string& note : mended.notes) outcome.lines.push_back("mend: " + note);
  for (const auto& [measure, before, after, unit] : mended.comparisons) {
    json["before"][measure] = before;
    json["after"][measure] = after;
    outcome.lines.push_back(fmt::format("mend: {} was {}, and is {}", measure,
                                        html::quantity(before, unit), html::quantity(after, unit)));
  }
  outcome.add_json(Json{{"mend", json}}.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace ossa::cli
