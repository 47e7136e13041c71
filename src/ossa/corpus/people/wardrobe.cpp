#include "ossa/corpus/people/wardrobe.h"

#include <numeric>

#include "ossa/base/parallel.h"
#include "ossa/corpus/people/face.h"
#include "ossa/gear/garment/layers.h"
#include "ossa/gear/shell/shell.h"

namespace ossa::corpus {
namespace {

struct Shell {
  Cover::Region region;
  std::string_view name;
  std::string_view design;
};

/// In each region the least comes first, and the loosest last.
constexpr Shell shells[] = {
    {Cover::chest, "vest", R"(joints = ["trunk"]
                              smoothing_mm = 22
                              hems = {trunk = 0.1, neck = 0.05, upperArm = -0.08})"},
    {Cover::chest, "t_shirt", R"(joints = ["trunk"]
                                 gap_mm = 6
                                 smoothing_mm = 30
                                 hems = {trunk = 0.06, neck = 0.05, upperArm = 0.6})"},
    {Cover::chest, "sweater", R"(joints = ["trunk"]
                                 gap_mm = 9
                                 thickness_mm = 4
                                 smoothing_mm = 36
                                 hems = {trunk = 0.04, neck = 0.2, lowerArm = 0.9})"},
    {Cover::hips, "shorts", R"(joints = ["upperLeg"]
                               gap_mm = 6
                               smoothing_mm = 32
                               hems = {trunk = 0.22, upperLeg = 0.7})"},
    {Cover::hips, "leggings", R"(joints = ["upperLeg"]
                                 smoothing_mm = 22
                                 hems = {trunk = 0.22, lowerLeg = 0.55})"},
    {Cover::hips, "trousers", R"(joints = ["upperLeg"]
                                 gap_mm = 8
                                 smoothing_mm = 32
                                 hems = {trunk = 0.22, lowerLeg = 0.93})"},
    {Cover::feet, "shoes", R"(joints = ["foot"]
                              gap_mm = 2
                              hems = {lowerLeg = 0.9})"},
};
constexpr Id shell_count = std::size(shells);

/// These follow the shells, for the chest and for the hips. Each is its region's first shell, laid
/// so close to the skin that it stays below gear that leaves the region partly bare.
constexpr std::array underwear{"undershirt", "underpants"};
constexpr Id first_gear = shell_count + underwear.size();

std::vector<Id> shells_for(Cover::Region region) {
  std::vector<Id> ids;
  for (Id id = 0; id < shell_count; ++id) {
    if (shells[id].region == region) ids.push_back(id);
  }
  return ids;
}

std::vector<int> regions_of_skin(const Template& body) {
  const float hip_m = body.joints[joint_of(Role::left_upper_leg)].y;
  const float shoulder_m = body.joints[joint_of(Role::left_upper_arm)].y;
  const std::vector<float> scalp = scalp_depths(body);
  std::vector<int> regions(body.model.skin_points, none);
  for (VertexIndex p = 0; p < regions.size(); ++p) {
    const float y = body.points[p].y;
    const Part part = body.part_at(p);
    const bool is_thigh = part == Part::left_upper_leg || part == Part::right_upper_leg;
    if (part == Part::torso && y > shoulder_m - 0.22f && y < shoulder_m - 0.11f)
      regions[p] = Cover::chest;
    if ((part == Part::torso || is_thigh) && y > hip_m - 0.12f && y < hip_m + 0.02f)
      regions[p] = Cover::hips;
    if (part == Part::left_foot || part == Part::right_foot) regions[p] = Cover::feet;
    if (scalp[p] > 0) regions[p] = Cover::scalp;
  }
  return regions;
}

/// Enough of a region that nothing else can be worn there.
constexpr float taken = 0.3f;

bool clash(const Cover& a, const Cover& b) {
  for (int region = 0; region < Cover::region_count; ++region) {
    if (std::min(a.shares[region], b.shares[region]) > taken) return true;
  }
  return false;
}

void add_dye(IdentityRow& identity, bool may_have_pattern, Random& random) {
  const bool is_plain = !may_have_pattern || random.chance(0.45f);
  identity.patterns.push_back(
      is_plain ? Pattern::plain : static_cast<Pattern>(1 + random.below(pattern_names.size() - 1)));
  identity.colors.push_back(everyday_color(random));
  identity.accents.push_back(everyday_color(random));
  identity.periods_m.push_back(random.scale_between(0.035f, 0.14f));
}

}  // namespace

std::vector<GarmentRow> shell_garments(const Template& body, const Scene& dummy,
                                       const Wearer& wearer) {
  std::vector<GearItem> items(shell_count);
  parallel_for(shell_count, [&](std::size_t s) {
    items[s] =
        grow_shell(dummy, wearer, parse_shell(shells[s].design, std::string(shells[s].name))).item;
  });
  std::vector<GarmentRow> rows(shell_count);
  parallel_for(shell_count, [&](std::size_t s) {
    GearItem item = items[s];
    // What clears the loosest trousers goes with any.
    if (shells[s].region == Cover::chest)
      lift_over(item, items[shells_for(Cover::hips).back()], wearer);
    Scene dressed = dummy;
    const NodeIndex node = add_garment(dressed, wearer, std::move(item));
    dressed.meshes[dressed.nodes[node].mesh].surfaces.front().material = none;
    rows[s] = bind_garment(body, dressed, wearer, node);
    rows[s].id = s;
  });
  for (const Cover::Region region : {Cover::chest, Cover::hips}) {
    GarmentRow row = rows[shells_for(region).front()];
    row.id = shell_count + region;
    row.name = underwear[region];
    for (Vec3& offset : row.offsets) offset *= 0.05f;
    rows.push_back(std::move(row));
  }
  return rows;
}

std::vector<Cover> covers_of(const Template& body, std::span<const GarmentRow> garments) {
  const std::vector<int> regions = regions_of_skin(body);
  std::vector<Cover> covers(garments.size());
  for (int region = 0; region < Cover::region_count; ++region) {
    const float all = std::ranges::count(regions, region);
    const auto is_in = [&](std::int32_t p) {
      return p >= 0 && p < std::ssize(regions) && regions[p] == region;
    };
    for (std::size_t g = 0; g < garments.size(); ++g) {
      covers[g].shares[region] = std::ranges::count_if(garments[g].covers, is_in) / all;
    }
  }
  return covers;
}

Cover cover_of(std::span<const Cover> covers, std::span<const Id> worn) {
  Cover most;
  for (const Id id : worn) {
    for (int region = 0; region < Cover::region_count; ++region) {
      most.shares[region] = std::max(most.shares[region], covers[id].shares[region]);
    }
  }
  return most;
}

void dress(IdentityRow& identity, std::span<const Cover> covers, float gear_share, Random& random) {
  std::vector<Id>& worn = identity.garments;
  std::vector<Id> gear(covers.size() - first_gear);
  std::iota(gear.begin(), gear.end(), first_gear);
  while (!gear.empty()) {
    std::swap(gear[random.below(gear.size())], gear.back());
    if (random.chance(gear_share) && !clash(covers[gear.back()], cover_of(covers, worn)))
      worn.push_back(gear.back());
    gear.pop_back();
  }
  const Cover by_gear = cover_of(covers, worn);
  for (const Cover::Region region : {Cover::chest, Cover::hips, Cover::feet}) {
    const float share = by_gear.shares[region];
    if (share >= (region == Cover::feet ? taken : least_cover)) continue;
    const std::vector<Id> choices = shells_for(region);
    worn.push_back(share > taken ? shell_count + region : choices[random.below(choices.size())]);
  }
  for (const Id id : worn) {
    const auto& shares = covers[id].shares;
    add_dye(identity, std::max(shares[Cover::chest], shares[Cover::hips]) > taken, random);
  }
  // Hair would come through a hat.
  if (by_gear.shares[Cover::scalp] > 0.1f) identity.hair_m = std::min(identity.hair_m, 0.001f);
}

float sole_of(const IdentityRow& identity, std::span<const GarmentRow> garments) {
  float sole_m = 0;
  for (const Id id : identity.garments) sole_m = std::max(sole_m, garments[id].sole_m);
  return sole_m;
}

Vec3 everyday_color(Random& random) {
  const float hue = random.unit();
  const float saturation = 0.9f * std::pow(random.unit(), 1.3f);
  const float value = random.between(0.15f, 0.92f);
  const Vec3 pure = clamp(abs(6.0f * fract(hue + Vec3(0, 2, 1) / 3.0f) - 3.0f) - 1.0f, 0.0f, 1.0f);
  return pow(value * mix(Vec3(1), pure, saturation), Vec3(2.2f));
}

}  // namespace ossa::corpus
