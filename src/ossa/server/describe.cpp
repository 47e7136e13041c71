#include "ossa/server/describe.h"

#include "ossa/humanoid/find.h"
#include "ossa/pipeline/check_json.h"
#include "ossa/pipeline/checks.h"
#include "ossa/pipeline/rigging.h"

namespace ossa::server {
namespace {

/// Those that make up the skeleton, and the sockets. A doll's parts have roles, but are no joints.
Json describe_joints(const Figure& figure) {
  const Scene& scene = figure.scene;
  std::vector<bool> is_listed(scene.nodes.size());
  for (const NodeIndex joint : joints_of(scene)) is_listed[joint] = true;
  const bool is_doll = joints_of(scene).empty() && has_usable_skin(scene);
  std::vector<Json> roles(scene.nodes.size());
  for (const Role role : all_roles) {
    if (figure.roles[role] != none) roles[figure.roles[role]] = role_name(role);
  }
  Json joints = Json::Array();
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    const Node& node = scene.nodes[n];
    if (node.kind != NodeKind::object || node.is_socket || roles[n] || is_doll) is_listed[n] = true;
    if (!is_listed[n]) continue;
    NodeIndex parent = node.parent;
    while (parent != none && !is_listed[parent]) parent = scene.nodes[parent].parent;
    joints.push(object({{"node", n},
                        {"name", node_label(scene, n)},
                        {"parent", parent == none ? Json() : Json(parent)},
                        {"role", roles[n]},
                        {"socket", node.is_socket}}));
  }
  return joints;
}

Json describe_clips(const Scene& scene) {
  Json clips = Json::Array();
  for (const Clip& clip : scene.clips) {
    const TimeRange range = time_range(clip);
    Json contacts = Json::Array();
    for (const Contact& it : clip.contacts) {
      contacts.push(
          object({{"role", role_name(it.role)}, {"start", it.start_s}, {"end", it.end_s}}));
    }
    clips.push(object({{"name", clip.name},
                       {"start", range.start_s},
                       {"end", range.end_s},
                       {"rate", frame_rate(clip)},
                       {"contacts", contacts}}));
  }
  return clips;
}

Json list_pins(const RigHints& hints) {
  Json names = Json::Array();
  for (const Role role : all_roles) {
    if (hints.fit.pins[role]) names.push(role_name(role));
  }
  for (const SocketPin& pin : hints.sockets) names.push(pin.name);
  return names;
}

}  // namespace

Json describe_entry(const BenchEntry& entry) {
  const Figure& figure = *entry.figure;
  Json warnings = Json::Array();
  for (const std::string& it : figure.warnings) warnings.push(it);
  return object({{"id", entry.id},
                 {"revision", entry.revision},
                 {"name", figure.source.name},
                 {"problem", entry.problem},
                 {"warnings", warnings},
                 {"bare", lacks_rig(figure.scene)},
                 {"fitted", figure.fitted.has_value()},
                 {"edited", figure.is_edited()},
                 {"roleProblem", figure.role_problem},
                 {"pins", list_pins(figure.edits.hints)},
                 {"joints", describe_joints(figure)},
                 {"clips", describe_clips(figure.scene)}});
}

Json describe_checks(const BenchEntry& entry, const ReadOptions& read) {
  const Figure& figure = *entry.figure;
  Warnings known;
  CheckReport report;
  if (entry.input.empty() || figure.is_edited() || !entry.problem.empty()) {
    ResultContext context;
    if (figure.role_problem.empty()) {
      context.options.humanoid = complete_humanoid(figure.scene, figure.roles);
    }
    report = check_result(figure.scene, {}, std::move(context), known);
  } else {
    report = check_file({.input = entry.input, .read = read}, known);
  }
  return Json::parse(checks_json(report.results, false));
}

}  // namespace ossa::server
