#include "ossa/check/bone_map.h"

namespace ossa::checks {
namespace {

/// A bone may be the one under a point if it is at most this many times as far as the nearest, and
/// this share of the body's size more.
constexpr float near_factor = 1.5f;
constexpr float near_margin = 0.01f;

float distance_to_segment(Vec3 point, Vec3 head, Vec3 tail) {
  const Vec3 span = tail - head;
  const float along = dot(point - head, span) / std::max(dot(span, span), 1e-30f);
  return distance(point, head + std::clamp(along, 0.0f, 1.0f) * span);
}

}  // namespace

BoneMap::BoneMap(const Subject& subject)
    : subject_(subject), bone_of_(subject.scene.nodes.size()), tails_(bone_of_.size()) {
  const std::vector<Node>& nodes = subject.scene.nodes;
  for (NodeIndex n = 0; n < std::ssize(nodes); ++n) {
    const bool is_driven = nodes[n].drive.kind != Drive::Kind::keys && nodes[n].parent != none;
    bone_of_[n] = is_driven ? bone_of_[nodes[n].parent] : n;
  }
  if (subject.body) {
    for (const auto& [node, segment] : subject.body->twists) {
      bone_of_[node] = (*subject.body)[segment];
    }
    for (const Anchor& end : subject.body->limb_ends) {
      tails_[end.node].push_back(transform_point(subject.bind[end.node], end.offset));
    }
  }
  std::vector<bool> has_skin(nodes.size());
  for (NodeIndex n = 0; n < std::ssize(nodes); ++n) {
    if (subject.has_skin[n] && nodes[n].mesh == none) has_skin[bone_of_[n]] = true;
    if (nodes[n].parent == none || nodes[n].kind == NodeKind::object) continue;
    const bool ends_bone = subject.moves_skin[n] || subject.has_skin[nodes[n].parent];
    if (ends_bone) tails_[bone_of_[nodes[n].parent]].push_back(subject.bind[n].translation);
  }
  for (NodeIndex n = 0; n < std::ssize(nodes); ++n) {
    if (has_skin[n]) bones_.push_back(n);
  }
}

float BoneMap::distance_to(NodeIndex bone, Vec3 point) const {
  const Vec3 head = subject_.bind[bone].translation;
  float least = distance(point, head);
  for (const Vec3 tail : tails_[bone]) {
    least = std::min(least, distance_to_segment(point, head, tail));
  }
  return least;
}

NodeIndex BoneMap::nearest(Vec3 point) const {
  if (bones_.empty()) return none;
  return std::ranges::min(bones_, {}, [&](NodeIndex bone) { return distance_to(bone, point); });
}

float BoneMap::distance_along(NodeIndex bone, Vec3 point) const {
  if (bones_.empty()) return 0;
  const float depth = distance_to(nearest(point), point);
  const float within = near_factor * depth + near_margin * subject_.size_m;
  float least = infinity;
  for (const NodeIndex under : bones_) {
    if (distance_to(under, point) <= within) {
      least = std::min(least, under == bone ? 0 : path_length(under, bone, point) - depth);
    }
  }
  return std::isfinite(least) ? std::max(least, 0.0f) : 0;
}

/// Two bones meet at the head of the child, so the way passes the head of every node on it but the
/// topmost.
float BoneMap::path_length(NodeIndex from, NodeIndex to, Vec3 point) const {
  const Scene& scene = subject_.scene;
  const NodeIndex top = common_ancestor(scene, from, to);
  std::vector<NodeIndex> way;
  for (NodeIndex n = from; n != top; n = scene.nodes[n].parent) way.push_back(n);
  const std::ptrdiff_t rising = std::ssize(way);
  for (NodeIndex n = to; n != top; n = scene.nodes[n].parent) way.insert(way.begin() + rising, n);

  float sum = 0;
  for (const NodeIndex n : way) {
    sum += distance(point, subject_.bind[n].translation);
    point = subject_.bind[n].translation;
  }
  return sum;
}

}  // namespace ossa::checks
