#include "ossa/pipeline/rigging.h"

#include "ossa/humanoid/find.h"
#include "ossa/model/pose.h"
#include "ossa/model/skin_points.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/pipeline/rig_fit.h"
#include "ossa/rig/fit/skeleton.h"
#include "ossa/rig/mend/repair.h"

namespace ossa {
namespace {

/// With fewer joints, a skeleton is only what an exporter wraps a mesh in.
constexpr std::size_t least_joints = 3;
/// If one joint carries this share of the vertices, the rest are props.
constexpr float nearly_all = 0.97f;

/// For each node, the nearest joint or animated node that carries it, or `none`.
std::vector<NodeIndex> find_movers(const Scene& scene) {
  std::vector<NodeIndex> movers(scene.nodes.size(), none);
  for (const NodeIndex joint : joints_of(scene)) movers[joint] = joint;
  for (const Clip& clip : scene.clips) {
    for (const NodeChannel& channel : clip.channels) movers[channel.node] = channel.node;
  }
  for (NodeIndex n = 0; n < std::ssize(movers); ++n) {
    if (movers[n] == none && scene.nodes[n].parent != none)
      movers[n] = movers[scene.nodes[n].parent];
  }
  return movers;
}

/// A doll whose parts hang from one another needs neither joints nor clips to be posed.
bool is_doll(const Scene& scene) {
  const auto hangs_from_part = [&](const Node& it) {
    return it.mesh != none && it.parent != none && scene.nodes[it.parent].mesh != none;
  };
  return joints_of(scene).empty() && std::ranges::count_if(scene.nodes, hangs_from_part) >= 2 &&
         find_humanoid(scene).humanoid.has_value();
}

RigMethod choose_method(const Scene& scene, const RigOptions& options) {
  using enum RigMethod;
  if (options.refit && options.keep_skeleton) {
    fail("--refit and --keep-skeleton each say where the skeleton comes from; choose one");
  }
  if (!options.like.empty()) {
    if (options.keep_skeleton || options.prediction.wanted() || options.conform.skeleton) {
      fail(
          "--like takes its skeleton from {}; leave out --skeleton, --keep-skeleton, --prediction "
          "and --predictor",
          options.like);
    }
    return like;
  }
  if (options.prediction.wanted()) return predicted;
  if (options.keep_skeleton) return kept_skeleton;
  if (options.refit) return fitted;
  if (scene.meshes.empty() || has_usable_skin(scene)) return as_rigged;
  return joints_of(scene).size() >= least_joints ? kept_skeleton : fitted;
}

/// A pin is given before the character is turned or scaled, so its socket is added first.
void pin_sockets(Scene& scene, const RigHints& hints) {
  if (!hints.sockets.empty()) add_sockets(scene, require_humanoid(scene, {}), hints.sockets);
}

void rig_as_predicted(Scene& scene, const RigOptions& options, const RigHints& hints,
                      const ReadOptions& read, RigReport& report, Warnings& warnings) {
  if (!options.keep_skeleton) remove_rig(scene);
  ConformOptions conform = options.conform;
  const PredictionReport made =
      rig_by_prediction(scene, options.prediction, options.keep_skeleton,
                        conform.skeleton.value_or(SkeletonFamily::unreal), warnings);
  report.predicted = made.skin;
  repair_weights(scene, made.body ? &*made.body : nullptr);
  const bool is_new_humanoid = made.body && !options.keep_skeleton;
  if (is_new_humanoid) {
    conform.skeleton.reset();
    mend(scene, *made.body, options.mend, warnings);
  }
  pin_sockets(scene, hints);
  report.conform = conform_rig(scene, conform, read, warnings);
  if (is_new_humanoid) add_sockets(scene, require_humanoid(scene, {}));
}

}  // namespace

std::string_view method_name(RigMethod method) {
  constexpr std::array names{"as_rigged", "fitted", "kept_skeleton", "predicted", "like"};
  return names[static_cast<int>(method)];
}

bool has_usable_skin(const Scene& scene) {
  const std::vector<NodeIndex> movers = find_movers(scene);
  if (std::ranges::count(movers, none) < std::ssize(movers)) {
    const std::vector<SkinPoint> points =
        skin_points(scene, world_matrices(scene, rest_pose(scene).local));
    std::map<NodeIndex, std::size_t> carried;
    for (const SkinPoint& point : points) ++carried[movers[point.owner]];
    const auto carries_all = [&](const auto& it) { return it.second > nearly_all * points.size(); };
    // A still backdrop may have most of the vertices, beside a body of many joints.
    if (carried.size() > 2 * least_joints) return true;
    if (!points.empty() && std::ranges::none_of(carried, carries_all)) return true;
  }
  return is_doll(scene);
}

RigReport rig_character(Scene& scene, const RigOptions& options, const ReadOptions& read,
                        Warnings& warnings) {
  RigReport report;
  RigHints hints;
  if (!options.hints.empty()) {
    hints = with_context(to_string(options.hints),
                         [&] { return parse_hints(read_file(options.hints)); });
    report.inputs.push_back(options.hints);
  }
  const std::string name =
      scene.origin.files.empty() ? "the character" : to_string(scene.origin.files[0]);
  with_context(name, [&] {
    report.method = choose_method(scene, options);
    const bool steers_fit = hints.fit.pins != JointPlaces() || !options.write_hints.empty();
    if (report.method != RigMethod::fitted && steers_fit) {
      fail(
          "hints are for a skeleton that is fitted, and this one is not; --refit fits one in its "
          "place");
    }
    const auto moves_joints = [](const Morph& it) { return !it.joint_offsets.empty(); };
    if (report.made_weights() && report.method != RigMethod::kept_skeleton &&
        !options.keep_skeleton && std::ranges::any_of(scene.morphs, moves_joints)) {
      warn(warnings,
           "its shape morphs moved the old skeleton, and will not move the new one; "
           "make them again with `ossa morph`, or rig one shape after --bake-shape");
    }
    if (report.method == RigMethod::fitted) {
      rig_by_fitting(scene, options, hints, read, report, warnings);
    } else if (report.method == RigMethod::like) {
      if (!hints.sockets.empty())
        fail("--like takes its sockets from {}; leave out --hints", options.like);
      remove_rig(scene);
      report.like = rig_like(scene, {options.like, options.conform.height_m, options.like_clips},
                             read, warnings);

    } else if (report.method == RigMethod::predicted) {
      rig_as_predicted(scene, options, hints, read, report, warnings);
    } else {
      if (report.method == RigMethod::kept_skeleton) report.bound = bind_skin(scene, {}, warnings);
      pin_sockets(scene, hints);
      report.conform = conform_rig(scene, options.conform, read, warnings);
    }
  });
  return report;
}

}  // namespace ossa
