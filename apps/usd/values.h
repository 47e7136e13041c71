#pragma once

#include <pxr/base/gf/matrix4d.h>
#include <pxr/base/gf/quatd.h>
#include <pxr/base/gf/quatf.h>
#include <pxr/base/gf/quath.h>
#include <pxr/base/gf/vec2f.h>
#include <pxr/base/gf/vec3f.h>
#include <pxr/base/gf/vec3h.h>
#include <pxr/base/gf/vec4f.h>
#include <pxr/base/vt/array.h>
#include <pxr/base/vt/value.h>
#include <pxr/usd/sdf/assetPath.h>

namespace ossa::usd {

/// A type of OpenUSD's that is laid out as an array of `Scalar`.
template <class T, class S>
struct Numeric {
  using Type = T;
  using Scalar = S;
  static constexpr std::size_t width = sizeof(T) / sizeof(S);
};

/// Calls `visit(Numeric<...>())` for each numeric type that Ossa exchanges, until it returns true.
template <class Visit>
bool any_numeric_type(const Visit& visit) {
  return visit(Numeric<float, float>()) || visit(Numeric<int, int>()) ||
         visit(Numeric<bool, bool>()) || visit(Numeric<double, double>()) ||
         visit(Numeric<pxr::GfVec2f, float>()) || visit(Numeric<pxr::GfVec3f, float>()) ||
         visit(Numeric<pxr::GfVec4f, float>()) || visit(Numeric<pxr::GfQuatf, float>()) ||
         visit(Numeric<pxr::GfVec3h, pxr::GfHalf>()) || visit(Numeric<pxr::GfMatrix4d, double>()) ||
         visit(Numeric<pxr::GfQuath, pxr::GfHalf>()) || visit(Numeric<pxr::GfQuatd, double>());
}

}  // namespace ossa::usd
