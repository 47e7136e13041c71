#include "ossa/mocap/capture.h"
#include "ossa/mocap/solve/double.h"
#include "ossa/mocap/solve/ground.h"
#include "ossa/mocap/solve/review.h"

namespace ossa::mocap {
namespace {

using namespace solver;

void require_solvable(std::span<const View> views, const SolveOptions& options) {
  if (views.empty()) fail("there is no view to solve");
  if (options.height_m && !(*options.height_m >= 0.3f && *options.height_m <= 3)) {
    fail("a height of {} m is not a person's; give it in metres", *options.height_m);
  }
  for (const View& view : views) {
    with_context(view.source.empty() ? "landmarks" : view.source, [&] {
      if (std::ranges::none_of(view.frames, [](const Sighting& it) { return it.confidence > 0; })) {
        fail("no frame shows a person");
      }
      if (!(view.fps > 0 && std::abs(view.fps - views[0].fps) < 0.001f)) {
        fail("it has {} frames a second, but the first view has {}", view.fps, views[0].fps);
      }
      if (view.depth == Depth::world && views.size() > 1) {
        fail("measured 3D points cannot be combined with other views; solve them alone");
      }
      if (view.depth != Depth::world && std::min(view.width, view.height) <= 0) {
        fail("the size of its pictures is not given");
      }
    });
  }
}

/// Every view on the first one's frames.
std::vector<Footage> synchronise(std::span<const View> views, std::vector<float>& out_offsets_s,
                                 Warnings& warnings) {
  std::vector<Footage> footage{prepare_footage(views[0])};
  out_offsets_s = {0};
  for (const View& view : views.subspan(1)) {
    Footage other = prepare_footage(view);
    Warnings own;
    const float offset_s =
        view.offset_s ? *view.offset_s : offset_by_motion(footage[0], other, own);
    add_warnings(warnings, view.source, own);
    retime(other, offset_s, static_cast<int>(footage[0].frames.size()));
    footage.push_back(std::move(other));
    out_offsets_s.push_back(offset_s);
  }
  return footage;
}

/// Makes the floor Y = 0, with the performer starting over the origin. They face +Z on the whole,
/// or at the start if they turn about.
void settle_axes(Fit& fit, Run kept) {
  const Floor floor = fit.setting.floor;
  move_world(fit, {-floor.level_m * axis_y, turn_between(floor.up, axis_y)});
  const auto mean_left = [&](int end) {
    Vec3 sum(0);
    for (int f = kept.begin; f < end; ++f) sum += horizontal(fit.poses[f].turn * axis_x);
    return sum / static_cast<float>(end - kept.begin);
  };
  Vec3 left = mean_left(kept.end);
  if (length(left) < 0.8f)
    left = mean_left(std::min(kept.begin + frames_in(0.5f, fit.fps), kept.end));
  const Quat heading = turn_about(axis_y, std::atan2(left.z, left.x));
  move_world(fit, {heading * -horizontal(fit.poses[kept.begin].place), heading});
}

void report_cameras(const Fit& fit, std::span<const View> views, Run kept, Capture& capture) {
  for (std::size_t v = 0; v < fit.setting.cameras.size(); ++v) {
    const Camera& camera = fit.setting.cameras[v];
    Calibration found = views[v].calibration.value_or(Calibration{.focal = Vec2(1)});
    found.focal *= camera.focal / found.focal.x;
    found.centre = optical_centre(views[v]);
    found.from_world = camera.from_world;
    capture.cameras.push_back(found);
    for (int f = kept.begin; f < kept.end; ++f) {
      capture.frames[f - kept.begin].pans.push_back(fit.pans[v][f]);
    }
  }
}

}  // namespace

Capture solve(std::span<const View> views, const SolveOptions& options, Warnings& warnings) {
  require_solvable(views, options);
  Capture capture{.fps = views[0].fps};
  Fit fit = first_guess(views, synchronise(views, capture.offsets_s, warnings), options.height_m);
  capture.in_world = find_unseen_feet(fit) || fit.up_is_known;

  // Each pass is stricter than the last, and is told what the last one revealed.
  refine(fit, {.iterations = 6, .outlier_sigmas = 4});
  const Run kept = find_t_poses(fit);
  find_contacts(fit, false);
  refine(fit, {.iterations = 7, .outlier_sigmas = 2.5f, .slip_m_s = 0.1f});
  find_contacts(fit, true);
  refine(fit, {.iterations = 5, .outlier_sigmas = 2.5f, .slip_m_s = 0.03f});
  find_pivots(fit);
  refine(fit, {.iterations = 4, .outlier_sigmas = 2.5f, .slip_m_s = 0.004f, .calibrates = false});
  settle_axes(fit, kept);

  const std::vector<Places> places = all_places(fit);
  const std::vector<float> confidence = confidences(fit, places);
  for (int f = kept.begin; f < kept.end; ++f) {
    const auto& [left, right] = fit.moments[f].feet;
    CapturedFrame frame{.confidence = confidence[f], .planted = {left.planted, right.planted}};
    std::copy_n(places[f].begin(), mark_count, frame.marks.begin());
    capture.frames.push_back(frame);
  }
  report_cameras(fit, views, kept, capture);
  capture.scene = make_double(fit, kept);
  capture.start_s = kept.begin / fit.fps;
  capture.height_m = fit.setting.build.size() * standard_height_m;
  capture.doubts = find_doubts(fit, places, kept);
  if (options.height_m && std::abs(capture.height_m / *options.height_m - 1) > 0.05f) {
    warn(warnings, "the performer measures {:.2f} m, which is used instead of the {:.2f} m given",
         capture.height_m, *options.height_m);
  }
  return capture;
}

}  // namespace ossa::mocap
