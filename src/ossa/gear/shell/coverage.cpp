#include "ossa/gear/shell/coverage.h"

#include "ossa/base/error.h"

namespace ossa::tailoring {
namespace {

/// A plane runs on through the whole body, so weights say which skin it may cut. This turns a
/// weight into a distance.
constexpr float metres_per_weight = 0.1f;
constexpr float weight_blur_m = 0.012f;  ///< Painted weights would give a ragged hem.
constexpr float armpit_share = 0.8f;     ///< Of the trunk: hems below this leave the arms above.

/// The trunk with neck and head, or one limb: three bones in a row.
struct Chain {
  const Limb* limb = nullptr;
  std::array<Vec3, 4> points{};

  /// Which of the three a role is, or `none`.
  int link_of(Role role) const {
    if (limb == nullptr) return role == Role::head ? 2 : role == Role::neck ? 1 : none;
    return role == limb->end ? 2 : role == limb->lower ? 1 : role == limb->upper ? 0 : none;
  }
};

/// A place along a chain.
struct Station {
  Chain chain;
  int link = 0;
  float share = 0;
};

class Anatomy {
 public:
  Anatomy(const Wearer& wearer, const Skeleton& skeleton, const SurfaceGraph& graph)
      : skeleton_(skeleton),
        skin_(wearer.skin.positions),
        blur_(graph, weight_blur_m * wearer.size()) {
    transform_all(skeleton.to_stage, skin_);
  }

  Station station(std::optional<Role> bone, float share) const {
    for (const Limb& limb : all_limbs) {
      const int link = bone ? Chain{&limb}.link_of(*bone) : none;
      if (link != none) return {limb_chain(limb), link, share};
    }
    const Chain trunk = trunk_chain();
    if (!bone || *bone >= Role::neck) return {trunk, bone ? trunk.link_of(*bone) : 0, share};
    const auto next = std::ranges::find_if(
        skeleton_.bones, [&](const Bone& it) { return it.role > *bone && it.role < Role::neck; });
    const Vec3 point =
        mix(pivot(*bone), next == skeleton_.bones.end() ? trunk.points[1] : next->pivot, share);
    return {trunk, 0, (point.y - trunk.points[0].y) / (trunk.points[1].y - trunk.points[0].y)};
  }

  /// How far each vertex is past the hem, on the side away from the hips.
  std::vector<float> past(const Station& hem) const {
    const Chain& chain = hem.chain;
    const bool is_waist = chain.limb == nullptr && hem.link == 0;
    const bool is_foot = chain.limb != nullptr && chain.limb->is_leg && hem.link == 2;
    const int first_cut = is_foot ? 2 : std::max(hem.link - 1, chain.limb == nullptr ? 1 : 0);
    const std::vector<float> may =
        weight_on(skeleton_, [&](Role it) { return is_waist || chain.link_of(it) >= first_cut; });
    const std::vector<float> must = weight_on(skeleton_, [&](Role it) {
      if (is_waist)
        return hem.share < armpit_share && side_of(it) && on(Side::left, it) < Role::left_upper_leg;
      return chain.link_of(it) > hem.link + (chain.limb == nullptr ? 0 : 1);
    });
    std::vector<Vec3> weights(skin_.size());
    for (std::size_t v = 0; v < weights.size(); ++v) weights[v] = {may[v], must[v], 0};
    weights = blur_(weights);

    const Vec3 point = mix(chain.points[hem.link], chain.points[hem.link + 1], hem.share);
    const Vec3 across =
        is_waist ? axis_y : unit(chain.points[hem.link + 1] - chain.points[hem.link], axis_y);
    const float least = chain.limb == nullptr ? 0.03f : 0.25f;
    std::vector<float> distances(skin_.size());
    for (std::size_t v = 0; v < distances.size(); ++v) {
      const float allowed = is_waist ? infinity : metres_per_weight * (weights[v].x - least);
      distances[v] = std::max(std::min(dot(skin_[v] - point, across), allowed),
                              metres_per_weight * (weights[v].y - 0.8f));
    }
    return distances;
  }

 private:
  const Bone* bone(Role role) const {
    const auto found = std::ranges::find(skeleton_.bones, role, &Bone::role);
    return found == skeleton_.bones.end() ? nullptr : &*found;
  }

  Vec3 pivot(Role role) const {
    if (bone(role) == nullptr)
      fail("the body has no {}; put the hem on a bone that it has", role_name(role));
    return bone(role)->pivot;
  }

  /// As far from a bone's joint as its skin reaches.
  Vec3 tip(Role role) const {
    const std::vector<float> weights = weight_on(skeleton_, [&](Role it) { return it == role; });
    const Vec3 joint = pivot(role);
    const Vec3 along = bone(role)->axes[0];
    float reach = 0.01f;
    for (std::size_t v = 0; v < skin_.size(); ++v) {
      if (weights[v] > 0.5f) reach = std::max(reach, dot(skin_[v] - joint, along));
    }
    return joint + reach * along;
  }

  Chain limb_chain(const Limb& limb) const {
    if (bone(limb.end) != nullptr) {
      return {&limb, {pivot(limb.upper), pivot(limb.lower), pivot(limb.end), tip(limb.end)}};
    }
    const Vec3 end = tip(limb.lower);
    return {&limb, {pivot(limb.upper), pivot(limb.lower), end, 2.0f * end - pivot(limb.lower)}};
  }

  Chain trunk_chain() const {
    const auto middle = [&](Role left) { return (pivot(left) + pivot(opposite(left))) / 2.0f; };
    const Vec3 neck = bone(Role::neck) != nullptr
                          ? pivot(Role::neck)
                          : mix(middle(Role::left_upper_arm), pivot(Role::head), 0.5f);
    return {nullptr, {middle(Role::left_upper_leg), neck, pivot(Role::head), tip(Role::head)}};
  }

  const Skeleton& skeleton_;
  std::vector<Vec3> skin_;  ///< On the stage.
  Blur blur_;
};

bool is_past(const Station& place, const Station& hem) {
  if (place.chain.limb == hem.chain.limb) {
    return std::pair(place.link, place.share) > std::pair(hem.link, hem.share);
  }
  if (hem.chain.limb != nullptr || hem.link > 0) return false;
  return !place.chain.limb->is_leg && hem.share < armpit_share;
}

}  // namespace

std::vector<float> weight_on(const Skeleton& skeleton, const std::function<bool(Role)>& counts) {
  std::vector<bool> counted;
  counted.reserve(skeleton.bones.size());
  for (const Bone& bone : skeleton.bones) counted.push_back(counts(bone.role));
  std::vector<float> sums(skeleton.weights.size());
  for (std::size_t v = 0; v < sums.size(); ++v) {
    for (const auto [bone, weight] : skeleton.weights[v]) sums[v] += counted[bone] ? weight : 0;
  }
  return sums;
}

std::vector<float> shell_coverage(const Wearer& wearer, const Skeleton& skeleton,
                                  const SurfaceGraph& skin, const ShellDesign& design) {
  const Anatomy anatomy(wearer, skeleton, skin);
  std::vector<std::pair<Station, std::vector<float>>> hems;
  for (const auto& [bone, at] : design.hems) {
    const Station hem = anatomy.station(bone, at);
    hems.emplace_back(hem, anatomy.past(hem));
  }
  std::vector<float> coverage(skeleton.weights.size(), -1);
  for (const std::optional<Role>& joint : design.joints) {
    const Station middle = anatomy.station(joint, 0.5f);
    for (std::size_t v = 0; v < coverage.size(); ++v) {
      float inside = 1;
      for (const auto& [hem, past] : hems)
        inside = std::min(inside, is_past(middle, hem) ? past[v] : -past[v]);
      coverage[v] = std::max(coverage[v], inside);
    }
  }
  return coverage;
}

}  // namespace ossa::tailoring
