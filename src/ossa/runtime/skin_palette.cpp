#include "ossa/runtime/skin_palette.h"

#include <algorithm>
#include <numeric>

namespace ossa {
namespace {

/// Scale this near to 1 is rounding; leaving it out moves skin by a hundredth of a millimetre.
constexpr float unscaled_within = 1e-5f;

float largest_difference(const Mat3& a, const Mat3& b) {
  const Vec3 most = max(abs(a[0] - b[0]), max(abs(a[1] - b[1]), abs(a[2] - b[2])));
  return std::max({most.x, most.y, most.z});
}

Mat3 cofactors_of(const Mat3& m) {
  return {cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])};
}

/// Whether the matrix keeps angles, and so carries normals as it does any other vector.
bool keeps_angles(const Mat4& m) {
  // Exporters leave this much noise in scales; it tilts a normal by under 0.01 degrees.
  constexpr float tolerance = 2e-4f;
  const Vec3 x(m[0]), y(m[1]), z(m[2]);
  const float size = dot(x, x);
  return std::max({std::abs(dot(y, y) - size), std::abs(dot(z, z) - size), std::abs(dot(x, y)),
                   std::abs(dot(y, z)), std::abs(dot(z, x))}) <= tolerance * size;
}

/// The inverse transpose, at the size that makes it `m` itself where `m` keeps angles.
Mat4 normal_matrix(const Mat4& m) {
  const Mat3 cofactors = cofactors_of(Mat3(m));
  const float volume = dot(Vec3(m[0]), cofactors[0]);
  return {std::isnormal(volume) ? cofactors / std::cbrt(volume) : cofactors};
}

MatrixPalette palette_of(std::span<const Mat4> points, std::span<Mat4> room_for_normals,
                         bool with_normals) {
  if (!with_normals || std::ranges::all_of(points, keeps_angles)) return {points};
  std::ranges::transform(points, room_for_normals.begin(), normal_matrix);
  return {points, room_for_normals};
}

/// The rotation nearest to `m`, or to `-m` if that is a mirror, by Newton's method (Higham,
/// "Computing the Polar Decomposition", 1986). A matrix that flattens space gets the `fallback`.
Quat rotation_of(Mat3 m, Quat fallback) {
  constexpr int most_steps = 12;
  constexpr float settled = 1e-3f;  // The next step would be its square.
  for (int step = 0; step < most_steps; ++step) {
    const float volume = determinant(m);
    if (!std::isnormal(volume)) break;
    if (std::abs(volume - 1) > settled) m /= std::cbrt(volume);
    const Mat3 next = (m + cofactors_of(m) / determinant(m)) / 2.0f;
    if (largest_difference(next, m) < settled) return normalize(quat_cast(next));
    m = next;
  }
  return fallback;
}

DualQuat dual_quat(Quat rotation, Vec3 translation) {
  const Quat dual = Quat(0, translation / 2.0f) * rotation;
  return {{rotation.x, rotation.y, rotation.z, rotation.w}, {dual.x, dual.y, dual.z, dual.w}};
}

}  // namespace

void add_skin_slots(const Scene& scene, const Skin& skin, std::vector<PaletteSlot>& slots) {
  std::vector<int> slot_of(scene.nodes.size(), none);
  for (std::size_t j = 0; j < skin.joints.size(); ++j) slot_of[skin.joints[j]] = slots.size() + j;
  for (std::size_t j = 0; j < skin.joints.size(); ++j) {
    NodeIndex above = scene.nodes[skin.joints[j]].parent;
    while (above != none && slot_of[above] == none) above = scene.nodes[above].parent;
    const Vec3 pivot(inverse(skin.inverse_binds[j])[3]);
    slots.push_back({skin.joints[j], skin.inverse_binds[j], is_finite(pivot) ? pivot : Vec3(0),
                     above == none ? none : slot_of[above]});
  }
}

SkinPalettes::SkinPalettes(std::span<const PaletteSlot> slots)
    : parents_first_(slots.size()),
      matrices_(slots.size()),
      normal_matrices_(slots.size()),
      stretches_(slots.size()),
      normal_stretches_(slots.size()),
      rigids_(slots.size()) {
  std::iota(parents_first_.begin(), parents_first_.end(), 0);
  std::ranges::sort(parents_first_, {}, [&](int slot) { return slots[slot].node; });
}

MatrixPalette SkinPalettes::pose(std::span<const PaletteSlot> slots, std::span<const Mat4> world,
                                 bool with_normals) {
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (slots[i].node != none) matrices_[i] = world[slots[i].node] * slots[i].inverse_bind;
  }
  return palette_of(matrices_, normal_matrices_, with_normals);
}

// The first phase poses the modelled skeleton with scale alone, each joint staying where its parent
// carries it (Kavan et al., 2008, section 4.2). Neighbouring joints then differ by a turn about
// the joint between them, as they do unscaled. Scaling about the mesh's origin instead would put
// that turn as far from the joint as the scale moves it, and swell the skin by as much.
DualPalette SkinPalettes::split(std::span<const PaletteSlot> slots, bool with_normals) {
  bool scaled = false;
  for (const int i : parents_first_) {
    const auto& [node, inverse_bind, pivot, parent] = slots[i];
    const Vec4 above = parent == none ? DualQuat{}.real : rigids_[parent].real;
    const Mat3 whole(matrices_[i]);
    const Quat rotation = rotation_of(whole, quat_xyzw(above.x, above.y, above.z, above.w));
    const Mat3 stretch = mat3_cast(conjugate(rotation)) * whole;
    const Vec3 carried =
        parent == none ? stretch * pivot : transform_point(stretches_[parent], pivot);
    stretches_[i] = Mat4(stretch);
    stretches_[i][3] = Vec4(carried - stretch * pivot, 1);
    rigids_[i] = dual_quat(rotation, transform_point(matrices_[i], pivot) - rotation * carried);
    scaled |= largest_difference(stretch, Mat3()) > unscaled_within;
  }
  return {scaled ? palette_of(stretches_, normal_stretches_, with_normals) : MatrixPalette{},
          rigids_};
}

}  // namespace ossa
