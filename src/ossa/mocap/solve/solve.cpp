#include "ossa/mocap/capture.h"
#include "ossa/mocap/solve/double.h"
#include "ossa/mocap/solve/ground.h"
#include "ossa/mocap/solve/review.h"

namespace ossa::mocap {
namespace {

using namespace solver;

constexpr float least_figure_pixels = 8;

float largest_figure(const View& view) {
  float largest = 0;
  for (const Sighting& seen : view.frames) {
    Bounds bounds;
    for (const Landmark& mark : seen.marks) {
      if (mark.confidence > 0) bounds.add(Vec3(mark.pixel, 0));
    }
    largest = std::max(largest, length(bounds.size()));
  }
  return largest;
}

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
      if (view.depth != Depth::world && largest_figure(view) < least_figure_pixels) {
        fail(
            "the performer is never {} pixels across; give landmarks in pixels, not in shares of "
            "the picture",
            least_figure_pixels);
      }
    });
  }
}

/// Puts every view on the first one's frames.
class Timing {
 public:
  Timing(std::span<const View> views, Warnings& warnings) : views_(views) {
    for (const View& view : views) {
      Footage& own = footage_.emplace_back(prepare_footage(view));
      Warnings told;
      stand_up(own, told);
      offsets_s_.push_back(footage_.size() == 1 ? 0
                           : view.offset_s      ? *view.offset_s
                                                : offset_by_motion(footage_[0], own, told));
      add_warnings(warnings, view.source, told);
    }
  }

  const std::vector<float>& offsets_s() const { return offsets_s_; }

  /// Call it once: the first view's frames are given away.
  std::vector<Footage> take_footage() {
    const int count = static_cast<int>(footage_[0].frames.size());
    std::vector<Footage> all;
    all.push_back(std::move(footage_[0]));
    for (std::size_t v = 1; v < views_.size(); ++v) {
      const Footage& own = footage_[v];
      all.push_back({own.depth, own.fps, retimed(own, offsets_s_[v], count), own.roll});
    }
    return all;
  }

  /// Moves the views that were timed by their motion by the delay that the fit has found in them,
  /// and says whether it may look for more.
  void adjust(Fit& fit, bool stays_open) {
    for (std::size_t v = 1; v < views_.size(); ++v) {
      if (views_[v].offset_s) continue;
      std::optional<float>& delay_s = fit.setting.cameras[v].delay_s;
      offsets_s_[v] += delay_s.value_or(0);
      fit.footage[v].frames = retimed(footage_[v], offsets_s_[v], fit.frame_count());
      delay_s = stays_open ? std::optional(0.0f) : std::nullopt;
    }
  }

 private:
  std::span<const View> views_;
  std::vector<Footage> footage_;
  std::vector<float> offsets_s_;
};

/// Each pass is stricter than the last, and is told what the last one revealed. Gives the frames
/// between any T-poses.
Run fit_in_passes(Fit& fit, Timing& timing) {
  timing.adjust(fit, true);
  refine(fit, {.iterations = 6, .outlier_sigmas = 4, .liveliness = 1.5f});
  const Run kept = find_t_poses(fit);
  const auto calibrate = [&](bool floor_is_fitted, const Pass& pass) {
    timing.adjust(fit, true);
    judge_points(fit);
    find_contacts(fit, floor_is_fitted);
    refine(fit, pass);
  };
  calibrate(false, {.iterations = 6, .slip_m_s = 0.15f, .liveliness = 4});
  calibrate(true, {.iterations = 4, .slip_m_s = 0.07f, .liveliness = 4});
  timing.adjust(fit, false);
  for (const float slip_m_s : {0.03f, 0.004f}) {
    find_contacts(fit, true);
    refine(fit, {.iterations = 4, .slip_m_s = slip_m_s, .calibrates = false});
  }
  return kept;
}

/// Makes the floor Y = 0, with the performer starting over the origin. They face +Z on the whole,
/// or at the start if they turn about.
void settle_axes(Fit& fit, Run kept) {
  fit.setting.floor.level_m += lowest_level_m(fit, all_places(fit));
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
    const Quat roll = fit.footage[v].roll;
    found.from_world = Transform{.rotation = conjugate(roll)} * camera.from_world;
    capture.cameras.push_back(found);
    for (int f = kept.begin; f < kept.end; ++f) {
      capture.frames[f - kept.begin].pans.push_back(conjugate(roll) * fit.pans[v][f] * roll);
    }
  }
}

}  // namespace

Capture solve(std::span<const View> views, const SolveOptions& options, Warnings& warnings) {
  require_solvable(views, options);
  Capture capture{.fps = views[0].fps};
  Timing timing(views, warnings);
  Fit fit = first_guess(views, timing.take_footage(), options.height_m, warnings);
  capture.in_world = find_unseen_feet(fit) || fit.up_is_known;
  const Run kept = fit_in_passes(fit, timing);
  capture.offsets_s = timing.offsets_s();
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
