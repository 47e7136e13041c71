#include "ossa/gear/checks/region.h"

namespace ossa::clipping {
namespace {

struct RegionStart {
  Role role;
  std::string_view name;
};

constexpr std::array<RegionStart, region_count> starts{{
    {Role::hips, "hips"},
    {Role::spine, "waist"},
    {Role::chest, "chest"},
    {Role::neck, "neck"},
    {Role::head, "head"},
    {Role::left_upper_arm, "left upper arm"},
    {Role::left_lower_arm, "left forearm"},
    {Role::left_hand, "left hand"},
    {Role::left_upper_leg, "left thigh"},
    {Role::left_lower_leg, "left shin"},
    {Role::left_foot, "left foot"},
    {Role::right_upper_arm, "right upper arm"},
    {Role::right_lower_arm, "right forearm"},
    {Role::right_hand, "right hand"},
    {Role::right_upper_leg, "right thigh"},
    {Role::right_lower_leg, "right shin"},
    {Role::right_foot, "right foot"},
}};

}  // namespace

std::string region_name(int region) { return std::string(starts[region].name); }

std::vector<int> regions_of_nodes(const Scene& scene, const Humanoid& body) {
  std::vector<int> regions(scene.nodes.size(), none);
  for (int r = 0; r < region_count; ++r) {
    if (body.has(starts[r].role)) regions[body[starts[r].role]] = r;
  }
  for (std::size_t n = 0; n < regions.size(); ++n) {
    const NodeIndex parent = scene.nodes[n].parent;
    if (regions[n] == none) regions[n] = parent == none ? 0 : regions[parent];
  }
  return regions;
}

}  // namespace ossa::clipping
