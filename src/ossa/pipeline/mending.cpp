#include "ossa/pipeline/mending.h"

#include "ossa/check/check.h"
#include "ossa/humanoid/find.h"
#include "ossa/rig/mend/repair.h"

namespace ossa {
namespace {

/// Without a body there are no limbs to judge a step by.
MendReport mend_weights_alone(Scene& scene, const MendOptions& options) {
  MendReport report;
  if (std::string text = describe(repair_weights(scene, nullptr)); !text.empty()) {
    report.steps.push_back({"weights", std::move(text)});
  }
  if (options.smooth > 0) {
    smooth_weights(scene, options.smooth);
    report.steps.push_back({"smooth", "smoothed all weights"});
  }
  return report;
}

std::vector<std::string> notes_on(const MendReport& report) {
  std::vector<std::string> notes;
  notes.reserve(report.steps.size() + 1);
  for (const MendStep& it : report.steps) {
    notes.push_back(
        !it.undone
            ? it.text
            : fmt::format(
                  "undone, as the skin or its twist measured worse (pinch {:.0f}% to {:.0f}%, "
                  "bad edges {:.1f}% to {:.1f}%): {}",
                  it.before.pinch, it.after.pinch, it.before.edges, it.after.edges, it.text));
  }
  if (notes.empty()) notes.emplace_back("there was nothing to mend");
  if (!report.added_joints.empty() || report.correctives > 0) {
    notes.emplace_back(
        "clips added later, inside an engine, drive neither the new joints nor the correctives "
        "unless they pass through Ossa");
  }
  return notes;
}

}  // namespace

MendOutcome mend_character(Scene& scene, const MendOptions& options, Warnings& warnings) {
  const auto is_skinned = [](const Node& node) { return node.mesh != none && node.skin != none; };
  if (std::ranges::none_of(scene.nodes, is_skinned)) {
    fail("it has no skinned mesh to mend; `ossa rig` gives a mesh a skin");
  }
  const HumanoidSearch search = find_humanoid(scene);
  const CheckOptions strain{.checks = {"pinch", "edges"}, .humanoid = search.humanoid};
  const std::vector<CheckResult> before = check_scene(scene, strain);
  if (!search.humanoid) {
    warn(warnings, "no humanoid found ({}), so only the weights are mended", search.problem);
  }
  MendOutcome outcome{search.humanoid ? mend(scene, *search.humanoid, options, warnings)
                                      : mend_weights_alone(scene, options)};
  outcome.notes = notes_on(outcome.report);

  const std::vector<CheckResult> after = check_scene(scene, strain);
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (after[i].status == Status::unchecked) continue;
    outcome.comparisons.push_back({after[i].name, before[i].value, after[i].value, after[i].unit});
  }
  if (const auto [was, is] = outcome.report.twist_error_rad; was > 0) {
    outcome.comparisons.push_back({"twist_error", degrees(was), degrees(is), "degrees"});
  }
  return outcome;
}

html::Section mend_section(const MendOutcome& outcome) {
  return {"Mending", html::bullets(outcome.notes) + html::before_and_after(outcome.comparisons),
          "mending"};
}

TwistMethod parse_twist_method(std::string_view text) {
  if (text == "joints") return TwistMethod::joints;
  if (text == "ramp") return TwistMethod::ramp;
  if (text == "off" || text == "none") return TwistMethod::off;
  fail("\"{}\" is no way to mend twist; give joints, ramp or off", text);
}

}  // namespace ossa
