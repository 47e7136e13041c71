#include "ossa/pipeline/rig_fit.h"

#include "ossa/formats/read_flags.h"
#include "ossa/geometry/weld.h"
#include "ossa/humanoid/find.h"
#include "ossa/model/pose.h"
#include "ossa/model/skin_points.h"
#include "ossa/rig/convert/placement.h"
#include "ossa/rig/fit/skeleton.h"

namespace ossa {
namespace {

/// Flags go before hints.
FitOptions with_flags(FitOptions options, const Scene& scene, const ReadOptions& read) {
  const bool is_turned = reader_took_flags(scene);
  if (read.up) options.up = is_turned ? axis_y : *read.up;
  if (read.facing) options.facing = is_turned ? axis_z : *read.facing;
  return options;
}

std::vector<Vec3> rest_positions(const Scene& scene) {
  const std::vector<SkinPoint> points =
      skin_points(scene, world_matrices(scene, rest_pose(scene).local));
  std::vector<Vec3> positions(points.size());
  std::ranges::transform(points, positions.begin(), &SkinPoint::position);
  return positions;
}

float choose_scale(const Scene& scene, float height, const RigOptions& options,
                   const ReadOptions& read, Warnings& warnings) {
  // The reader's advice on units is out of date either way.
  std::erase_if(warnings,
                [](const std::string& it) { return it.ends_with("if not, give --units"); });
  if (options.conform.height_m) return *options.conform.height_m / height;
  if (read.metres_per_unit) return reader_took_flags(scene) ? 1 : *read.metres_per_unit;
  const float metres = guess_metres_per_unit(height);
  if (metres != 1) {
    warn(warnings,
         "it is {:.4g} units tall, so a unit is taken for {:g} m, which makes that {:.3g} m; if "
         "not, "
         "give --height or --units",
         height, metres, height * metres);
  }
  return metres;
}

/// Doubts are warnings, unless together they leave too little confidence.
void tell_doubts(const BodyFit& fit, RigReport& report, Warnings& warnings) {
  for (const StrayPart& stray : fit.strays) {
    const Vec3 size = stray.bounds.size();
    const Vec3 at = stray.bounds.centre();
    warn(warnings,
         "{} of {:.3g} x {:.3g} x {:.3g} at ({:.3g}, {:.3g}, {:.3g}) is no part of the body, and "
         "was "
         "ignored; it stays in the file, and no limb moves it",
         stray.what, size.x, size.y, size.z, at.x, at.y, at.z);
  }
  const bool fails = fit.confidence < passing_confidence;
  const float worst =
      fit.doubts.empty() ? 1 : std::ranges::min(fit.doubts, {}, &FitDoubt::trust).trust;
  for (const FitDoubt& doubt : fit.doubts) {
    const bool is_cause = fails && (doubt.trust == worst || doubt.trust < passing_confidence);
    (is_cause ? report.failures : warnings)
        .push_back(fmt::format("{}; {}", doubt.reason, doubt.remedy));
  }
}

std::vector<bool> stray_vertices(const BodyFit& fit, std::size_t count) {
  std::vector<bool> is_stray(fit.strays.empty() ? 0 : count);
  for (const StrayPart& stray : fit.strays) {
    for (const VertexIndex v : stray.vertices) is_stray[v] = true;
  }
  return is_stray;
}

}  // namespace

float guess_metres_per_unit(float height) {
  constexpr float least_m = 0.2f;
  constexpr float most_m = 10;
  if (height >= least_m && height < most_m) return 1;
  // Into 1 to 10 m, except that 60 or 600 is likelier a small figure in centimetres or millimetres.
  const bool is_small = (height >= 50 && height < 100) || (height >= 500 && height < 1000);
  return std::pow(10.0f, -std::floor(std::log10(height)) - (is_small ? 1 : 0));
}

void rig_by_fitting(Scene& scene, const RigOptions& options, const RigHints& hints,
                    const ReadOptions& read, RigReport& report, Warnings& warnings) {
  if (std::ranges::any_of(scene.clips, [](const Clip& it) { return !it.channels.empty(); })) {
    warn(warnings,
         "its own clips move nodes that the new skeleton replaces, and that motion is left out");
  }
  remove_rig(scene);
  const std::vector<Vec3> positions = rest_positions(scene);
  const BodyFit& fit = report.fit.emplace(
      fit_body(positions, scene_triangles(scene), with_flags(hints.fit, scene, read)));
  tell_doubts(fit, report, warnings);
  report.pinned_unevenly = std::ranges::any_of(all_roles, [&](Role role) {
    const std::optional<Vec3>& twin = fit.joints[opposite(role)];
    return hints.fit.pins[role] && fit.joints[role] && twin &&
           distance(*fit.joints[role], *twin * Vec3(-1, 1, 1)) > 1e-3f * fit.height;
  });

  const float scale = choose_scale(scene, fit.height, options, read, warnings);
  const Transform placement = Transform{.scale = Vec3(scale)} * fit.placement;
  report.conform = {
      .height_m = scale * fit.height, .scale = scale, .turned = placement.rotation != Quat()};
  warn_of_height(report.conform.height_m, warnings);
  place_scene(scene, placement);

  BindOptions bind{.ends = add_fitted_joints(scene, fit, scale),
                   .ignored = stray_vertices(fit, positions.size())};
  const ConvertReport named =
      convert_rig(scene, complete_humanoid(scene, *scene.declared_roles),
                  options.conform.skeleton.value_or(SkeletonFamily::unreal));
  for (BoneEnd& end : bind.ends) end.joint = named.remap[end.joint];
  bind.body = named.body;
  report.bound = bind_skin(scene, bind, warnings);
  mend(scene, named.body, options.mend, warnings);

  std::vector<SocketPin> sockets = hints.sockets;
  for (SocketPin& pin : sockets) pin.position = transform_point(placement, pin.position);
  add_sockets(scene, named.body, sockets);
  if (options.write_hints.empty()) return;
  sockets.clear();
  for (const SocketPlace& it : list_sockets(scene))
    sockets.push_back({it.name, it.position / scale});
  report.files.push_back({options.write_hints, print_hints(fit, sockets)});
}

}  // namespace ossa
