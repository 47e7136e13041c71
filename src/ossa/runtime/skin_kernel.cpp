#include "ossa/runtime/skin_kernel.h"

#include <algorithm>

#include "ossa/runtime/simd_targets.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ossa/runtime/skin_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ossa::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, block_size>;
using Floats = hn::Vec<Tag>;

/// A vector in each lane.
struct Vectors {
  Floats x, y, z;
};

/// An affine matrix in each lane, by columns.
struct Matrices {
  Vectors x, y, z, origin;
};

/// A quaternion in each lane.
struct Quats {
  Vectors v;
  Floats w;
};

struct Vertices {
  Vectors position, normal;
};

HWY_INLINE Vectors load(const std::array<BlockRow, 3>& rows, std::size_t lane) {
  return {hn::Load(Tag(), &rows[0][lane]), hn::Load(Tag(), &rows[1][lane]),
          hn::Load(Tag(), &rows[2][lane])};
}

HWY_INLINE void store(const Vectors& v, Vec3* out) {
  hn::StoreInterleaved3(v.x, v.y, v.z, Tag(), &out->x);
}

HWY_INLINE Vectors broadcast(const Vec4& v) {
  return {hn::Set(Tag(), v.x), hn::Set(Tag(), v.y), hn::Set(Tag(), v.z)};
}

HWY_INLINE Vectors mul(const Vectors& v, Floats by) { return {v.x * by, v.y * by, v.z * by}; }

HWY_INLINE Vectors mul_add(const Vectors& v, Floats by, const Vectors& sum) {
  return {hn::MulAdd(v.x, by, sum.x), hn::MulAdd(v.y, by, sum.y), hn::MulAdd(v.z, by, sum.z)};
}

HWY_INLINE Vectors mix(const Vectors& a, const Vectors& b, Floats share) {
  return mul_add({b.x - a.x, b.y - a.y, b.z - a.z}, share, a);
}

/// `cross(a, b) + sum`.
HWY_INLINE Vectors cross_add(const Vectors& a, const Vectors& b, const Vectors& sum) {
  return {hn::MulAdd(a.y, b.z, hn::NegMulAdd(a.z, b.y, sum.x)),
          hn::MulAdd(a.z, b.x, hn::NegMulAdd(a.x, b.z, sum.y)),
          hn::MulAdd(a.x, b.y, hn::NegMulAdd(a.y, b.x, sum.z))};
}

HWY_INLINE Floats dot_add(const Vectors& a, const Vectors& b, Floats sum) {
  return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, hn::MulAdd(a.z, b.z, sum)));
}

/// Raises zero to what can be divided by.
HWY_INLINE Floats nonzero(Floats x) {
  return hn::Max(x, hn::Set(Tag(), std::numeric_limits<float>::min()));
}

HWY_INLINE Vectors unit_vectors(const Vectors& v) {
  return mul(v, hn::Set(Tag(), 1) / hn::Sqrt(nonzero(dot_add(v, v, hn::Zero(Tag())))));
}

/// The rows of one block's weights, from one lane on.
struct Rows {
  const BlockWeights::Row* weights;
  const std::uint32_t* slot;
  const std::uint32_t* end_slot;
  std::size_t lane;
};

/// Each vertex's weighted sum of matrices.
HWY_INLINE Matrices blend(Rows rows, const Mat4* palette) {
  Floats weight = hn::Load(Tag(), &rows.weights->weights[rows.lane]);
  const Mat4& first = palette[*rows.slot];
  Matrices sum{mul(broadcast(first[0]), weight), mul(broadcast(first[1]), weight),
               mul(broadcast(first[2]), weight), mul(broadcast(first[3]), weight)};
  while (++rows.slot != rows.end_slot) {
    weight = hn::Load(Tag(), &(++rows.weights)->weights[rows.lane]);
    const Mat4& matrix = palette[*rows.slot];
    sum.x = mul_add(broadcast(matrix[0]), weight, sum.x);
    sum.y = mul_add(broadcast(matrix[1]), weight, sum.y);
    sum.z = mul_add(broadcast(matrix[2]), weight, sum.z);
    sum.origin = mul_add(broadcast(matrix[3]), weight, sum.origin);
  }
  return sum;
}

template <bool with_normals>
HWY_INLINE Vertices linear(const Rows& rows, const MatrixPalette& palette, const Vertices& in) {
  Matrices m = blend(rows, palette.points.data());
  const auto& [p, n] = in;
  const Vectors position = mul_add(m.x, p.x, mul_add(m.y, p.y, mul_add(m.z, p.z, m.origin)));
  if constexpr (!with_normals) return {position, n};
  if (HWY_UNLIKELY(!palette.normals.empty())) m = blend(rows, palette.normals.data());
  return {position, mul_add(m.x, n.x, mul_add(m.y, n.y, mul(m.z, n.z)))};
}

HWY_INLINE Quats broadcast_quat(const Vec4& q) { return {broadcast(q), hn::Set(Tag(), q.w)}; }

HWY_INLINE Quats mul_add(const Quats& q, Floats by, const Quats& sum) {
  return {mul_add(q.v, by, sum.v), hn::MulAdd(q.w, by, sum.w)};
}

/// The rotation of each vertex's heaviest joint.
HWY_INLINE Quats heaviest_rotations(Rows rows, const DualQuat* palette) {
  Floats most = hn::Load(Tag(), &rows.weights->weights[rows.lane]);
  Quats best = broadcast_quat(palette[*rows.slot].real);
  while (++rows.slot != rows.end_slot) {
    const Floats weight = hn::Load(Tag(), &(++rows.weights)->weights[rows.lane]);
    const auto heavier = weight > most;
    const Quats q = broadcast_quat(palette[*rows.slot].real);
    best = {{hn::IfThenElse(heavier, q.v.x, best.v.x), hn::IfThenElse(heavier, q.v.y, best.v.y),
             hn::IfThenElse(heavier, q.v.z, best.v.z)},
            hn::IfThenElse(heavier, q.w, best.w)};
    most = hn::Max(most, weight);
  }
  return best;
}

template <bool with_normals>
HWY_INLINE Vertices dual(Rows rows, const DualPalette& palette, Vertices in) {
  if (!palette.stretch.points.empty()) in = linear<with_normals>(rows, palette.stretch, in);
  const Quats side = heaviest_rotations(rows, palette.rigid.data());
  Quats r = broadcast_quat(Vec4(0)), d = r;
  for (; rows.slot != rows.end_slot; ++rows.slot, ++rows.weights) {
    const DualQuat& joint = palette.rigid[*rows.slot];
    const Quats real = broadcast_quat(joint.real);
    const Floats agreement = dot_add(real.v, side.v, real.w * side.w);
    const Floats weight = hn::Xor(hn::Load(Tag(), &rows.weights->weights[rows.lane]),
                                  hn::And(agreement, hn::SignBit(Tag())));
    r = mul_add(real, weight, r);
    d = mul_add(broadcast_quat(joint.dual), weight, d);
  }
  // Every term is a product of two of the sums, so one division stands for normalising them.
  const Floats gain = hn::Set(Tag(), 2) / nonzero(dot_add(r.v, r.v, r.w * r.w));
  const auto& [p, n] = in;
  const Vectors step = cross_add(r.v, cross_add(r.v, p, mul_add(p, r.w, d.v)),
                                 mul_add(d.v, r.w, mul(r.v, hn::Neg(d.w))));
  const Vectors position = mul_add(step, gain, p);
  if constexpr (!with_normals) return {position, n};
  const Vectors turn = cross_add(r.v, cross_add(r.v, n, mul(n, r.w)), broadcast(Vec4(0)));
  return {position, mul_add(turn, gain, n)};
}

// A rule skins the vertices of one block, from one lane on.

struct LinearRule {
  MatrixPalette palette;

  template <bool with_normals>
  HWY_INLINE Vertices skin(const Rows& rows, std::size_t /*block*/, const Vertices& in) const {
    return linear<with_normals>(rows, palette, in);
  }
};

struct DualRule {
  DualPalette palette;

  template <bool with_normals>
  HWY_INLINE Vertices skin(const Rows& rows, std::size_t /*block*/, const Vertices& in) const {
    return dual<with_normals>(rows, palette, in);
  }
};

struct BlendedRule {
  MatrixPalette matrices;
  DualPalette duals;
  const BlockWeights::Row* shares;

  template <bool with_normals>
  HWY_INLINE Vertices skin(const Rows& rows, std::size_t block, const Vertices& in) const {
    const Floats share = hn::Load(Tag(), &shares[block].weights[rows.lane]);
    // The rules agree on vertices that follow one joint.
    if (rows.slot + 1 == rows.end_slot || hn::AllTrue(Tag(), share == hn::Zero(Tag()))) {
      return linear<with_normals>(rows, matrices, in);
    }
    const Vertices b = dual<with_normals>(rows, duals, in);
    if (hn::AllTrue(Tag(), share == hn::Set(Tag(), 1))) return b;
    const Vertices a = linear<with_normals>(rows, matrices, in);
    return {mix(a.position, b.position, share), mix(a.normal, b.normal, share)};
  }
};

/// Skins whole blocks [begin, end).
template <bool with_normals, class Rule>
HWY_NOINLINE void skin_blocks(const SkinJob& job, const Rule& shared_rule, std::size_t begin,
                              std::size_t end, Vec3* out_positions, Vec3* out_normals) {
  // Vector stores may alias anything, so what the loop reads is copied out of their reach.
  const Rule rule = shared_rule;
  const VertexBlock* vertices = job.vertices.data();
  const BlockWeights::Row* weights = job.weights.rows.data();
  const std::uint32_t *first = job.weights.first.data(), *slots = job.weights.slots.data();
  for (std::size_t block = begin; block < end; ++block) {
    for (std::size_t lane = 0; lane < block_size; lane += hn::Lanes(Tag())) {
      const Rows rows{weights + first[block], slots + first[block], slots + first[block + 1], lane};
      const Vertices out = rule.template skin<with_normals>(
          rows, block, {load(vertices[block].position, lane), load(vertices[block].normal, lane)});
      const std::size_t place = (block - begin) * block_size + lane;
      store(out.position, out_positions + place);
      if constexpr (with_normals) store(unit_vectors(out.normal), out_normals + place);
    }
  }
}

template <class Rule>
void skin_surface(const SkinJob& job, const Rule& rule) {
  const auto skin = job.out_normals.empty() ? skin_blocks<false, Rule> : skin_blocks<true, Rule>;
  const std::size_t whole = job.out_positions.size() / block_size;
  skin(job, rule, 0, whole, job.out_positions.data(), job.out_normals.data());

  // A last block that is part empty would overrun the caller's buffers.
  const std::size_t left = job.out_positions.size() % block_size;
  if (left == 0) return;
  std::array<Vec3, block_size> positions, normals;
  skin(job, rule, whole, whole + 1, positions.data(), normals.data());
  std::copy_n(positions.begin(), left, job.out_positions.last(left).begin());
  if (job.out_normals.empty()) return;
  std::copy_n(normals.begin(), left, job.out_normals.last(left).begin());
}

void linear_surface(const SkinJob& job, const MatrixPalette& palette) {
  skin_surface(job, LinearRule{palette});
}

void dual_surface(const SkinJob& job, const DualPalette& palette) {
  skin_surface(job, DualRule{palette});
}

void blended_surface(const SkinJob& job, const MatrixPalette& matrices, const DualPalette& duals,
                     const BlockWeights::Row* shares) {
  skin_surface(job, BlendedRule{matrices, duals, shares});
}

}  // namespace
}  // namespace ossa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ossa {

HWY_EXPORT(linear_surface);
HWY_EXPORT(dual_surface);
HWY_EXPORT(blended_surface);

void skin_linear(const SkinJob& job, const MatrixPalette& palette) {
  HWY_DYNAMIC_DISPATCH(linear_surface)(job, palette);
}

void skin_dual(const SkinJob& job, const DualPalette& palette) {
  HWY_DYNAMIC_DISPATCH(dual_surface)(job, palette);
}

void skin_blended(const SkinJob& job, const MatrixPalette& linear, const DualPalette& dual,
                  std::span<const BlockWeights::Row> shares) {
  HWY_DYNAMIC_DISPATCH(blended_surface)(job, linear, dual, shares.data());
}

}  // namespace ossa
#endif
