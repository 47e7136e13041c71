#include "ossa/body/anny/blend_kernel.h"

#include "ossa/runtime/simd_targets.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ossa/body/anny/blend_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ossa::anny::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 8>;

/// Every target is added to this many blocks, 18 KiB of sums, while they are in the nearest cache.
constexpr std::size_t tile_blocks = 96;

HWY_INLINE void add_block(const Block& block, hn::Vec<Tag> scale, float* sums) {
  const Tag floats;
  HWY_UNROLL(12)
  for (std::size_t i = 0; i < std::tuple_size_v<Block>; i += hn::Lanes(floats)) {
    const auto narrow = hn::LoadU(hn::Rebind<std::int16_t, Tag>(), block.data() + i);
    const auto steps = hn::ConvertTo(floats, hn::PromoteTo(hn::RebindToSigned<Tag>(), narrow));
    hn::StoreU(hn::MulAdd(steps, scale, hn::LoadU(floats, sums + i)), floats, sums + i);
  }
}

void add_tiles(const Block* blocks, std::span<WeightedTarget> targets, std::span<Vec3> points) {
  for (std::size_t tile = 0; tile * block_points < points.size(); tile += tile_blocks) {
    for (WeightedTarget& target : targets) {
      const auto scale = hn::Set(Tag(), target.weight * offset_step_m);
      std::span<const PlacedBlock> left = target.blocks;
      for (; !left.empty() && left.front().place < tile + tile_blocks; left = left.subspan(1)) {
        add_block(blocks[left.front().block], scale, &points[left.front().place * block_points].x);
      }
      target.blocks = left;
    }
  }
}

}  // namespace
}  // namespace ossa::anny::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ossa::anny {

HWY_EXPORT(add_tiles);

void add_targets(std::span<const Block> blocks, std::span<WeightedTarget> targets,
                 std::span<Vec3> points) {
  HWY_DYNAMIC_DISPATCH(add_tiles)(blocks.data(), targets, points);
}

}  // namespace ossa::anny
#endif
