#include "ossa/rig/mend/twist_joints.h"

#include <fmt/format.h>

#include "ossa/base/parallel.h"
#include "ossa/geometry/weld.h"
#include "ossa/humanoid/segments.h"
#include "ossa/model/pose.h"
#include "ossa/motion/followers.h"
#include "ossa/rig/mend/limb_skin.h"
#include "ossa/rig/mend/rest_shape.h"

namespace ossa {
namespace {

using namespace mending;

/// The most roll between two joints. Linear skinning loses 1 - cos(step / 2) of the girth: 6%.
constexpr float step_rad = radians(40);

/// Into how many steps a segment is divided.
struct Division {
  int fewest;
  int without_clips;
  int most;
};

Division division_of(const LimbSegment& segment) {
  if (segment.limb.is_leg) return {1, 1, 3};
  return segment.is_lower ? Division{2, 4, 6} : Division{1, 2, 3};
}

/// An elbow or knee that rolls more than this needs a joint that stays behind with the bone above.
constexpr float harmless_own_roll_rad = radians(15);
/// Of the segment's length. A joint further off its axis would swing the skin as it rolls.
constexpr float on_axis = 0.02f;

/// The most by which a vertex's share makes up for its weights beyond the segment. Further, it
/// would mix joints whose rolls are far apart, and pinch.
constexpr float most_made_up = 0.15f;

struct Need {
  float roll_rad = 0;
  float own_rad = 0;
};

/// The most that each segment, or its twin on the other side, rolls in any clip.
std::vector<Need> find_needs(const Scene& scene, std::span<const LimbSegment> segments) {
  std::vector<std::vector<Need>> of_clips(scene.clips.size(), std::vector<Need>(segments.size()));
  const auto raise = [](Need& need, float roll_rad, float own_rad) {
    need = {std::max(need.roll_rad, std::abs(roll_rad)), std::max(need.own_rad, std::abs(own_rad))};
  };
  parallel_for(scene.clips.size(), [&](std::size_t c) {
    const SegmentHistory history = trace_segments(scene, segments, scene.clips[c]);
    for (std::size_t s = 0; s < segments.size(); ++s) {
      for (const SegmentTurn& it : history.turns[s]) raise(of_clips[c][s], it.roll_rad, it.own_rad);
    }
  });
  std::vector<Need> needs(segments.size());
  for (std::size_t s = 0; s < segments.size(); ++s) {
    for (std::size_t t = 0; t < segments.size(); ++t) {
      if (on(Side::left, segments[s].role()) != on(Side::left, segments[t].role())) continue;
      for (const auto& clip : of_clips) raise(needs[s], clip[t].roll_rad, clip[t].own_rad);
    }
  }
  return needs;
}

/// Whether the joints' skin runs on into other skin. A robot's limb is a piece by itself, which
/// nothing wrings and which must not be twisted.
bool is_supple(std::span<const NodeIndex> joints, std::span<const Weights> weights,
               std::span<const Triangle> triangles) {
  return std::ranges::any_of(triangles, [&](const Triangle& corners) {
    float mean = 0;
    for (const VertexIndex v : corners) mean += weight_on(weights[v], joints) / 3;
    return mean > 0.05f && mean < 0.95f;
  });
}

/// Whether a piece by itself, such as a sleeve, has vertices all along it, and so can twist.
bool has_rings(const LimbSegment& segment, std::span<const NodeIndex> joints,
               std::span<const Weights> weights, const SkinStations& stations) {
  std::array<bool, 4> filled{};
  for (std::size_t v = 0; v < weights.size(); ++v) {
    const float along = stations.along(segment, v);
    if (along > 0 && along < 1 && weight_on(weights[v], joints) > 0.5f) {
      filled[static_cast<int>(along * filled.size())] = true;
    }
  }
  return std::ranges::count(filled, false) == 0;
}

float along(const LimbSegment& segment, const Node& child) {
  return dot(child.rest.translation, segment.span) / dot(segment.span, segment.span);
}

/// The segment's twist joints that can turn without moving any other joint.
std::vector<NodeIndex> free_twists(const Scene& scene, const Humanoid& body,
                                   const LimbSegment& segment) {
  std::vector<NodeIndex> joints = joints_of(body, segment);
  std::erase_if(joints, [&](NodeIndex joint) {
    const Node& node = scene.nodes[joint];
    if (node.parent != segment.joint) return true;
    const Vec3 off = reject(node.rest.translation, unit(segment.span));
    const auto is_carried = [&](const Node& it) {
      return it.parent == joint && it.kind != NodeKind::tip;
    };
    return node.drive.kind != Drive::Kind::twist && (length(off) > on_axis * length(segment.span) ||
                                                     std::ranges::any_of(scene.nodes, is_carried));
  });
  return joints;
}

/// The shares that need a joint of their own. The rig has one for the far end of an upper segment,
/// and for the near end of a lower one unless clips roll that.
std::vector<float> wanted_shares(const Scene& scene, const LimbSegment& segment, const Need& need,
                                 int free_count) {
  const Division division = division_of(segment);
  const bool holds_back =
      segment.is_lower && (need.own_rad > harmless_own_roll_rad ||
                           (!segment.twists.empty() && segment.twists.front().share == 0));
  const int for_roll = scene.clips.empty() ? division.without_clips
                                           : static_cast<int>(std::ceil(need.roll_rad / step_rad));
  const int steps = std::max(std::clamp(for_roll, division.fewest, division.most),
                             free_count - (holds_back ? 1 : 0));
  std::vector<float> shares;
  for (int i = segment.is_lower && !holds_back ? 1 : 0; i < steps + (segment.is_lower ? 1 : 0);
       ++i) {
    shares.push_back(static_cast<float>(i) / steps);
  }
  return shares;
}

/// A shape morph that lengthens the segment takes the new joint along.
void add_joint_offsets(Scene& scene, const Humanoid& body, const LimbSegment& segment,
                       NodeIndex added) {
  const NodeIndex end = segment.is_lower ? segment.after : body[segment.limb.lower];
  const std::vector<Mat4> world = world_matrices(scene, rest_pose(scene).local);
  for (Morph& morph : scene.morphs) {
    Vec3 shift(0);
    for (const auto& [node, offset] : morph.joint_offsets) {
      if (node <= segment.joint || !descends_from(scene, end, node)) continue;
      if (!descends_from(scene, node, segment.joint)) continue;
      shift +=
          inverse(Mat3(world[segment.joint])) * (Mat3(world[scene.nodes[node].parent]) * offset);
    }
    if (shift == Vec3(0)) continue;
    morph.joint_offsets.push_back({added, scene.nodes[added].drive.share * shift});
  }
}

NodeIndex add_twist(Scene& scene, const Humanoid& body, const LimbSegment& segment, float share) {
  Node node{.parent = segment.joint, .rest = {share * segment.span}};
  node.drive = {Drive::Kind::twist, share};
  for (int number = 1; node.name.empty() || find_node(scene, node.name) != none; ++number) {
    node.name = follower_name(scene, segment.joint, fmt::format("twist_{:02}", number));
  }
  const NodeIndex added = add_follower(scene, std::move(node), std::array{segment.joint});
  add_joint_offsets(scene, body, segment, added);
  return added;
}

/// Gives each share a joint, and lists in `driven` those that were not driven before.
void fill_shares(Scene& scene, const Humanoid& body, const LimbSegment& segment,
                 std::span<const NodeIndex> free, std::vector<float> shares,
                 std::vector<NodeIndex>& driven) {
  for (const NodeIndex joint : free) {
    Node& node = scene.nodes[joint];
    const auto nearest = std::ranges::min_element(
        shares, {}, [&](float share) { return std::abs(share - along(segment, node)); });
    if (node.drive.kind != Drive::Kind::twist) driven.push_back(joint);
    node.drive = {Drive::Kind::twist, *nearest};
    shares.erase(nearest);
  }
  for (const float share : shares) driven.push_back(add_twist(scene, body, segment, share));
}

/// The joints that take the segment's skin, at even steps from no roll to all of it.
std::vector<NodeIndex> rungs_of(const LimbSegment& segment) {
  std::vector<NodeIndex> rungs;
  if (segment.twists.front().share > 0) rungs.push_back(segment.joint);
  for (const Follower& twist : segment.twists) rungs.push_back(twist.node);
  if (segment.twists.back().share < 1) rungs.push_back(segment.after);
  return rungs;
}

struct Ladder {
  const LimbSegment* segment = nullptr;
  std::vector<NodeIndex> joints;  ///< All that may hold its skin now.
  std::vector<NodeIndex> rungs;
  NodeIndex beyond = none;  ///< It and the joints below it have all of the roll.
};

/// Skin at `along` is to take that share of the roll. Some comes from the joints beyond the
/// segment, and the rest from the two rungs on either side of what is left.
void spread(const Scene& scene, std::span<const Ladder> ladders, const SkinStations& stations,
            std::size_t v, Weights& vertex) {
  struct Part {
    const Ladder* ladder;
    float weight;
    float rung;
  };
  std::vector<Part> parts;
  for (const Ladder& ladder : ladders) {
    const float own = weight_on(vertex, ladder.joints);
    if (own == 0) continue;
    const float given = ladder.beyond == none ? 0 : weight_below(scene, vertex, ladder.beyond);
    const float along = stations.along(*ladder.segment, v);
    const float share =
        std::clamp((along - given) / own, along - most_made_up, along + most_made_up);
    parts.push_back({&ladder, own, (ladder.rungs.size() - 1) * std::clamp(share, 0.0f, 1.0f)});
  }
  for (const Part& part : parts) scale_weights(vertex, part.ladder->joints, 0);
  // Where there is no room for two rungs of each, all get one, so that no side is favoured.
  const auto is_between = [](const Part& part) { return part.rung != std::floor(part.rung); };
  const bool crowded =
      vertex.size() + parts.size() + std::ranges::count_if(parts, is_between) > usual_influences;
  for (const auto& [ladder, weight, exact] : parts) {
    const float rung = crowded ? std::round(exact) : exact;
    const float below = std::floor(rung);
    add_weight(vertex, ladder->rungs[below], weight * (1 - (rung - below)));
    if (rung > below) add_weight(vertex, ladder->rungs[below + 1], weight * (rung - below));
  }
}

}  // namespace

std::vector<NodeIndex> add_twist_joints(Scene& scene, const Humanoid& body) {
  const std::vector<LimbSegment> segments = limb_segments(scene, body);
  const std::vector<Need> needs = find_needs(scene, segments);
  const std::vector<Weights> weights = skin_weights(scene);
  const std::vector<Triangle> triangles = scene_triangles(scene);
  const SkinStations stations(scene);
  const auto carry_skin = [&](std::span<const NodeIndex> joints) {
    return std::ranges::any_of(joints, [&](NodeIndex joint) { return moves_skin(scene, joint); });
  };
  std::vector<NodeIndex> driven;
  for (std::size_t s = 0; s < segments.size(); ++s) {
    const LimbSegment& segment = segments[s];
    const std::vector<NodeIndex> joints = joints_of(body, segment);
    const bool is_forearm = segment.is_lower && !segment.limb.is_leg;
    if (!is_supple(joints, weights, triangles) &&
        !(is_forearm && has_rings(segment, joints, weights, stations))) {
      continue;
    }
    const std::vector<NodeIndex> free = free_twists(scene, body, segment);
    std::vector<float> shares = wanted_shares(scene, segment, needs[s], std::ssize(free));
    // Twist joints within the chain are driven as clips are retargeted. That will do, if there are
    // enough, except on a forearm, whose ramp must be even.
    const bool chain_suffices = !is_forearm && free.empty() && joints.size() > shares.size() &&
                                carry_skin(std::span(joints).subspan(1));
    if (chain_suffices || segment.twists.size() >= shares.size()) continue;
    fill_shares(scene, body, segment, free, std::move(shares), driven);
  }
  if (driven.empty()) return driven;
  spread_twist_weights(scene, body);
  bake_all_followers(scene, body);
  return driven;
}

void spread_twist_weights(Scene& scene, const Humanoid& body) {
  const SkinStations stations(scene);
  std::vector<Weights> weights = skin_weights(scene);
  const std::vector<LimbSegment> segments = limb_segments(scene, body);
  std::vector<Ladder> ladders;
  for (const LimbSegment& it : segments) {
    if (it.twists.empty()) continue;
    const NodeIndex beyond = body[it.is_lower ? it.limb.end : it.limb.lower];
    ladders.push_back({&it, joints_of(body, it), rungs_of(it), beyond});
  }
  parallel_blocks(weights.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t v = begin; v < end; ++v) spread(scene, ladders, stations, v, weights[v]);
  });
  reweight(scene, std::move(weights));
}

void bake_all_followers(Scene& scene, const Humanoid& body) {
  const std::vector<LimbSegment> segments = limb_segments(scene, body);
  parallel_for(scene.clips.size(),
               [&](std::size_t c) { bake_followers(scene, segments, scene.clips[c]); });
}

}  // namespace ossa
