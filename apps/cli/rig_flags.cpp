#include "cli/rig_flags.h"

#include <nlohmann/json.hpp>

#include "cli/conform_flags.h"
#include "cli/prediction_flags.h"
#include "ossa/base/parse.h"

namespace ossa::cli {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(Vec3 v) { return {v.x, v.y, v.z}; }

int count_fingers(const BodyFit& fit, Side side) {
  const auto has = [&](Finger it) { return fit.joints[finger_role(side, it, 0)].has_value(); };
  return std::ranges::count_if(all_fingers, has) +
         std::ranges::count(fit.chains, on(side, Role::left_hand), &JointChain::parent);
}

void describe_fit(const BodyFit& fit, float scale, Json& json, Outcome& outcome) {
  const std::string up = axis_name(conjugate(fit.placement.rotation) * axis_y);
  const std::string facing = axis_name(conjugate(fit.placement.rotation) * axis_z);
  const int left = count_fingers(fit, Side::left);
  const int right = count_fingers(fit, Side::right);
  const auto tail = std::ranges::find(fit.chains, "tail", &JointChain::name);
  const std::size_t tail_joints = tail == fit.chains.end() ? 0 : tail->points.size() - 1;
  outcome.lines.push_back(
      fmt::format("found a body with {} up, facing {}; it now stands {:.3g} m tall", up, facing,
                  scale * fit.height));
  outcome.lines.push_back(
      fmt::format("fitted a skeleton with {}{}; confidence {:.2f}",
                  left + right == 0 ? "no fingers" : fmt::format("{} and {} fingers", left, right),
                  tail_joints == 0 ? "" : fmt::format(", and a tail of {} joints", tail_joints),
                  fit.confidence));
  json.update({{"confidence", fit.confidence},
               {"doubts", Json::array()},
               {"up", up},
               {"facing", facing},
               {"scale", scale},
               {"fingers", {{"left", left}, {"right", right}}},
               {"tail_joints", tail_joints},
               {"ignored", Json::array()}});
  for (const FitDoubt& it : fit.doubts) {
    json["doubts"].push_back({{"kind", it.kind}, {"reason", it.reason}, {"remedy", it.remedy}});
  }
  for (const StrayPart& it : fit.strays) {
    json["ignored"].push_back({{"what", it.what},
                               {"vertices", it.vertices.size()},
                               {"min", to_json(it.bounds.min)},
                               {"max", to_json(it.bounds.max)}});
  }
  for (const Role role : all_roles) {
    if (fit.joints[role]) json["joints"][role_name(role)] = to_json(scale * *fit.joints[role]);
  }
}

}  // namespace

void add_rig_flags(Command& command, RigOptions& options) {
  add_conform_flags(command, options.conform);
  command.option("--hints", "FILE", "TOML that pins some joints or sockets; the rest is solved",
                 into(options.hints));
  command.option("--write-hints", "FILE", "Write the fitted joints as hints, to be corrected",
                 into(options.write_hints));
  command.flag("--refit", "Fit a new skeleton in place of the character's own",
               set(options.refit, true));
  command.flag("--keep-skeleton", "Compute weights alone, for the character's own skeleton",
               set(options.keep_skeleton, true));
  add_like_flag(command, options.like);
  add_prediction_flags(command, options.prediction);
}

void describe(const RigReport& report, Outcome& outcome) {
  Json rig{{"method", method_name(report.method)}};
  if (report.fit) describe_fit(*report.fit, report.conform.scale, rig, outcome);
  if (report.like) describe(*report.like, outcome);
  describe(report.conform, outcome);
  if (const auto& bound = report.bound) {
    outcome.lines.push_back(
        fmt::format("skinned {} vertices to {} joints", bound->vertices, bound->joints));
    rig["weights"] = {{"vertices", bound->vertices},
                      {"joints", bound->joints},
                      {"shells", bound->shells},
                      {"rigid_shells", bound->rigid_shells},
                      {"mirrored_vertices", bound->mirrored_vertices}};
  }
  if (const auto& skin = report.predicted) {
    outcome.lines.push_back(
        skin->rows == 0
            ? "took the predicted skeleton, and gave it weights"
            : fmt::format(
                  "took {} rows of predicted weights, less {:.1f}% of leaks; {} vertices had none",
                  skin->rows, 100 * skin->leaked, skin->filled_vertices));
    rig["prediction"] = {
        {"rows", skin->rows}, {"leaked", skin->leaked}, {"filled_vertices", skin->filled_vertices}};
  }
  std::ranges::copy(report.failures, std::back_inserter(outcome.failures));
  outcome.add_json(
      Json{{"rig", std::move(rig)}}.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace ossa::cli
