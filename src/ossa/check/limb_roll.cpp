#include "ossa/check/limb_roll.h"

#include "ossa/base/csv.h"
#include "ossa/check/playback.h"
#include "ossa/humanoid/anatomy.h"
#include "ossa/runtime/sample.h"
#include "ossa/runtime/world.h"

namespace ossa {
namespace {

using checks::Subject;

/// Two joints share a face if each has this much of its weight, and skin if they share this many.
constexpr float shared_weight = 0.25f;
constexpr int shared_faces = 4;
/// A bone swung this far from rest points nearly backward, where roll has no meaning.
constexpr float widest_swing_deg = 155;

/// A limb's joints in order from the trunk, with what each rolls about.
struct ChainJoint {
  NodeIndex node;
  Role segment;
  Vec3 axis;
  float station;  ///< 0 at the shoulder or hip, 1 at the elbow or knee, and 2 at the end.
};

std::vector<ChainJoint> limb_chain(const Subject& subject, const Limb& limb) {
  const Humanoid& body = *subject.body;
  const std::array<Vec3, 3> at = limb_joints(body, limb, subject.rest.world);
  std::vector<ChainJoint> chain;
  const auto add = [&](NodeIndex node, int bone, std::optional<float> station) {
    if (node == none || std::ranges::count(chain, node, &ChainJoint::node) > 0) return;
    const Vec3 span = at[bone + 1] - at[bone];
    const float along = dot(subject.rest.world[node].translation - at[bone], span) /
                        std::max(dot(span, span), 1e-20f);
    chain.push_back({node, bone == 0 ? limb.upper : limb.lower, unit(span, axis_y),
                     station.value_or(static_cast<float>(bone) + std::clamp(along, 0.01f, 0.99f))});
  };
  NodeIndex trunk = subject.scene.nodes[body[limb.upper]].parent;
  while (trunk != none && !subject.has_skin[trunk] && subject.skinned_count > 0) {
    trunk = subject.scene.nodes[trunk].parent;
  }
  add(trunk, 0, -1);
  add(body[limb.upper], 0, 0);
  add(body[limb.lower], 1, 1);
  add(body[limb.end], 1, 2);
  for (NodeIndex n = 0; n < std::ssize(subject.scene.nodes); ++n) {
    const Node& node = subject.scene.nodes[n];
    if (node.drive.kind == Drive::Kind::keys || node.parent == none) continue;
    const bool is_helper = node.drive.kind == Drive::Kind::half_angle;
    if (node.parent == body[limb.upper]) add(n, 0, {});
    if (node.parent == body[limb.lower])
      add(n, 1, is_helper ? std::optional(0.995f) : std::nullopt);
  }
  for (const auto& [node, segment] : body.twists) {
    if (segment == limb.upper || segment == limb.lower)
      add(node, segment == limb.lower ? 1 : 0, {});
  }
  std::ranges::stable_sort(chain, {}, &ChainJoint::station);
  return chain;
}

/// For each two nodes, lower index first, the number of faces that they share.
std::map<std::pair<NodeIndex, NodeIndex>, int> count_shared_faces(const Subject& subject) {
  std::map<std::pair<NodeIndex, NodeIndex>, int> counts;
  Weights face;
  for (const Triangle& triangle : subject.rest.triangles) {
    face.clear();
    for (const VertexIndex v : triangle) add_weights(face, subject.weights[v], 1.0f / 3);
    std::erase_if(face, [](JointWeight it) { return it.weight < shared_weight; });
    for (std::size_t i = 1; i < face.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) ++counts[std::minmax(face[i].joint, face[j].joint)];
    }
  }
  return counts;
}

/// So that nothing prints as -0.00.
float without_noise(float roll_deg) { return std::abs(roll_deg) < 0.005f ? 0 : roll_deg; }

/// Pair after pair, each with one value a frame.
std::vector<std::vector<float>> play_rolls(const Scene& scene, const checks::PlayedClip& played,
                                           std::span<const RollPair> pairs) {
  const CompiledClip clip(scene, played.clip);
  const std::vector<NodeIndex> parents = parents_of(scene);
  std::vector<Transform> world(parents.size());
  std::vector<std::vector<Quat>> turns(pairs.size());
  for (int frame = 0; frame < played.frames; ++frame) {
    sample_pose(clip, played.time_s(frame), world);
    local_to_world(parents, world, world);
    for (std::size_t p = 0; p < pairs.size(); ++p) turns[p].push_back(turn_of(pairs[p], world));
  }
  std::vector<std::vector<float>> rolls(pairs.size());
  for (std::size_t p = 0; p < pairs.size(); ++p) rolls[p] = unwrapped_roll(turns[p], pairs[p].axis);
  return rolls;
}

void add_rows(const Subject& subject, int clip, std::span<const RollPair> pairs, std::string& csv) {
  const checks::PlayedClip played = checks::frames_of(subject.scene, clip);
  const std::vector<std::vector<float>> rolls = play_rolls(subject.scene, played, pairs);
  const std::string name = csv_text(played.clip.name);
  std::vector<std::string> labels;
  for (const RollPair& pair : pairs) {
    labels.push_back(fmt::format("{},{},{}", role_name(pair.segment),
                                 csv_text(subject.label(pair.outer)),
                                 csv_text(subject.label(pair.inner))));
  }
  for (int frame = 0; frame < played.frames; ++frame) {
    ByRole<float> totals;
    for (std::size_t p = 0; p < pairs.size(); ++p) {
      totals[pairs[p].segment] += std::abs(rolls[p][frame]);
    }
    for (std::size_t p = 0; p < pairs.size(); ++p) {
      const float total = totals[pairs[p].segment];
      fmt::format_to(std::back_inserter(csv), "{},{},{:.4f},{},{:.2f},{:.3f}\n", name, frame,
                     played.time_s(frame), labels[p], without_noise(rolls[p][frame]),
                     total > 0.01f ? std::abs(rolls[p][frame]) / total : 0.0f);
    }
  }
}

}  // namespace

std::vector<float> unwrapped_roll(std::span<const Quat> turns, Vec3 axis) {
  std::vector<float> rolls;
  float last = 0;
  for (const Quat turn : turns) {
    if (dot(turn * axis, axis) > std::cos(radians(widest_swing_deg))) {
      last = unwrap(twist_angle(turn, axis), last);
    }
    rolls.push_back(last);
  }
  if (rolls.empty()) return rolls;
  const auto [least, most] = std::ranges::minmax(rolls);
  const float middle = (least + most) / 2;
  for (float& roll : rolls) roll = degrees(roll + unwrap(middle, 0) - middle);
  return rolls;
}

std::vector<RollPair> checks::find_roll_pairs(const Subject& subject) {
  auto shared = count_shared_faces(subject);
  std::vector<RollPair> pairs;
  for (const Limb& limb : all_limbs) {
    const std::vector<ChainJoint> chain = limb_chain(subject, limb);
    for (std::size_t outer = 1; outer < chain.size(); ++outer) {
      for (std::size_t inner = 0; inner < outer; ++inner) {
        const NodeIndex from = chain[inner].node, to = chain[outer].node;
        const bool are_neighbours = subject.skinned_count > 0
                                        ? shared[std::minmax(from, to)] >= shared_faces
                                        : inner + 1 == outer;
        if (!are_neighbours) continue;
        pairs.push_back({from, to, chain[outer].segment, chain[outer].axis,
                         subject.rest.world[from].rotation, subject.rest.world[to].rotation});
      }
    }
  }
  return pairs;
}

std::string roll_trace(const Scene& scene, const CheckOptions& options) {
  std::string csv = "clip,frame,time_s,segment,joint,neighbour,roll_deg,share\n";
  const Subject subject = checks::make_subject(scene, options);
  if (!subject.body) return csv;
  const std::vector<RollPair> pairs = checks::find_roll_pairs(subject);
  for (const int clip : checks::chosen_clips(scene, options)) add_rows(subject, clip, pairs, csv);
  return csv;
}

}  // namespace ossa
