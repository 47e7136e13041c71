#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ossa/base/math.h"

namespace ossa {

// Neighbouring vertices follow the same few joints: on artists' characters, eight in a row use two
// to six between them. So weights are packed by block of eight, as one row for each joint that the
// block uses. A kernel then broadcasts matrices and never gathers them, writes in the mesh's own
// order, and is exact for any number of influences.

inline constexpr std::size_t block_size = 8;
/// One number for each vertex of a block.
using BlockRow = std::array<float, block_size>;

struct alignas(32) VertexBlock {
  std::array<BlockRow, 3> position{};
  std::array<BlockRow, 3> normal{};
};

struct BlockWeights {
  struct alignas(32) Row {
    BlockRow weights{};
  };

  std::vector<std::uint32_t> first{0};  ///< Each block's first row, and one entry more.
  std::vector<std::uint32_t> slots;     ///< Each row's position in the palette.
  std::vector<Row> rows;
};

/// A rotation and then a translation, as a unit dual quaternion.
struct DualQuat {
  Vec4 real{0, 0, 0, 1};
  Vec4 dual{0};
};

/// One matrix a slot, for points and for normals.
struct MatrixPalette {
  std::span<const Mat4> points;
  std::span<const Mat4> normals;  ///< Empty where `points` keeps angles, and so serves for both.
};

/// Each slot's transform in two phases: first its scale and shear, then the rigid rest.
struct DualPalette {
  MatrixPalette stretch;  ///< Empty where no joint is scaled.
  std::span<const DualQuat> rigid;
};

/// One surface to skin. Each skinning rule is a function of this and a palette of its own kind.
struct SkinJob {
  std::span<const VertexBlock> vertices;
  const BlockWeights& weights;
  std::span<Vec3> out_positions;
  std::span<Vec3> out_normals;  ///< Empty if not wanted. Unit length, or zero where none came in.
};

/// Linear blend skinning.
void skin_linear(const SkinJob& job, const MatrixPalette& palette);

/// Dual quaternion skinning: Kavan et al., "Geometric Skinning with Approximate Dual Quaternion
/// Blending", 2008. Each vertex takes every rotation the short way from its heaviest joint's.
void skin_dual(const SkinJob& job, const DualPalette& palette);

/// Each vertex lies between its two results: at the dual one where its share is 1. One row of
/// `shares` a block.
void skin_blended(const SkinJob& job, const MatrixPalette& linear, const DualPalette& dual,
                  std::span<const BlockWeights::Row> shares);

}  // namespace ossa
