#pragma once

#include "ossa/corpus/people/template.h"
#include "ossa/corpus/random.h"
#include "ossa/corpus/schema.h"
#include "ossa/gear/wearer.h"

namespace ossa::corpus {

/// The first garments of every plan: tops, trousers, shoes and underwear. `dummy` is the template
/// as `ossa body` makes it, wearing nothing.
std::vector<GarmentRow> shell_garments(const Template& body, const Scene& dummy,
                                       const Wearer& wearer);

/// Binds an item that the dummy wears to the skin below it.
GarmentRow bind_garment(const Template& body, const Scene& dummy, const Wearer& wearer,
                        NodeIndex item);

/// The share of each region of the skin that a garment hides.
struct Cover {
  enum Region { chest, hips, feet, scalp, region_count };
  std::array<float, region_count> shares{};
};
std::vector<Cover> covers_of(const Template& body, std::span<const GarmentRow> garments);

/// The most that any of them hides of each region.
Cover cover_of(std::span<const Cover> covers, std::span<const Id> worn);

/// Of the chest and of the hips, for a figure to count as dressed.
inline constexpr float least_cover = 0.85f;

/// Puts on each item of gear with the chance `gear_share`, unless another is in its place, and then
/// shells wherever the body is still bare. Gives each garment a dye.
void dress(IdentityRow& identity, std::span<const Cover> covers, float gear_share, Random& random);

/// How far an identity's shoes raise it.
float sole_of(const IdentityRow& identity, std::span<const GarmentRow> garments);

/// A linear colour of any hue, more often dull than bright, as things are.
Vec3 everyday_color(Random& random);

}  // namespace ossa::corpus
