#include <numeric>

#include "ossa/mocap/solve/terms.h"
#include "ossa/motion/signal.h"

namespace ossa::mocap::solver {
namespace {

/// The most frames in one set of equations, which then take about 40 MB.
constexpr int window_frames = 540;
constexpr int excerpt_count = 6;

std::vector<bool> free_unknowns(const Fit& fit, const Pass& pass, bool calibrates) {
  const int views = static_cast<int>(fit.setting.cameras.size());
  std::vector<bool> free(shared::of_camera(views, 0), calibrates);
  if (!calibrates) return free;
  free[static_cast<int>(Trait::size)] = fit.size_is_measured;
  free[shared::level] = free[shared::creep] = pass.slip_m_s > 0;
  free[shared::tilt] = free[shared::tilt + 1] = pass.slip_m_s > 0 && !fit.up_is_known;
  for (int view = 0; view < views; ++view) {
    const bool is_known = fit.setting.cameras[view].is_known;
    for (int k = 0; k < shared::focal; ++k)
      free[shared::of_camera(view, k)] = view > 0 && !is_known;
    free[shared::of_camera(view, shared::focal)] = !is_known;
    free[shared::of_camera(view, shared::delay)] = fit.setting.cameras[view].delay_s.has_value();
    for (const int k : {shared::point_scale, shared::lean, shared::parallax}) {
      free[shared::of_camera(view, k)] = fit.footage[view].depth == Depth::relative;
    }
  }
  return free;
}

Vec3 vector_at(std::span<const double> step, int first) {
  return {step[first], step[first + 1], step[first + 2]};
}

void move_pose(BodyPose& pose, std::span<const double> step) {
  pose.place += vector_at(step, dof::place);
  pose.turn = normalize(from_rotation_vector(vector_at(step, dof::turn)) * pose.turn);
  for (int i = dof::spine; i < dof::count; ++i) pose.angles[i] += step[i];
}

void move_setting(Setting& setting, std::span<const double> step) {
  for (int trait = 0; trait < trait_count; ++trait) setting.build.values[trait] += step[trait];
  Floor& floor = setting.floor;
  floor.up = normalize(floor.up + Vec3(step[shared::tilt], 0, step[shared::tilt + 1]));
  floor.level_m += step[shared::level];
  setting.creep += step[shared::creep];
  for (int view = 0; view < std::ssize(setting.cameras); ++view) {
    Camera& camera = setting.cameras[view];
    const std::span own = step.subspan(shared::of_camera(view, 0));
    Transform& pose = camera.from_world;
    pose.rotation = normalize(from_rotation_vector(vector_at(own, shared::turn)) * pose.rotation);
    pose.translation += vector_at(own, shared::place);
    pose.translation.z *= std::exp(own[shared::focal]);
    camera.focal *= std::exp(own[shared::focal]);
    camera.point_scale *= std::exp(own[shared::point_scale]);
    camera.lean_rad += own[shared::lean];
    camera.parallax += own[shared::parallax];
    if (camera.delay_s) *camera.delay_s += own[shared::delay];
  }
}

/// Some runs of frames, fitted together while the rest of the take is held.
class Problem {
 public:
  /// Without `calibrates`, the setting is held too, and each run carries on from the frames before.
  Problem(Fit& fit, const Pass& pass, std::vector<Run> runs, bool calibrates)
      : fit_(fit),
        pass_(pass),
        runs_(std::move(runs)),
        calibrates_(calibrates),
        frames_(frames_of(runs_)),
        objective_(static_cast<int>(frames_.size()), free_unknowns(fit, pass, calibrates)) {}

  /// Levenberg-Marquardt, except that a step which fails is shortened rather than solved again.
  void minimise() {
    constexpr double settled = 0.002;
    std::vector<double> step;
    double best = infinity;
    for (int i = 0; i < pass_.iterations; ++i) {
      const double cost = linearise();
      if (cost <= best * (1 + settled)) {
        if (cost > best * (1 - settled)) return;
        best = cost;
        damping_ = std::max(damping_ / 2, least_damping);
        remember();
        step = objective_.step();
      } else {
        damping_ *= 6;
        for (double& it : step) it *= 0.4;
      }
      if (step.empty()) return;
      take(step);
    }
  }

 private:
  static constexpr float least_damping = 5;

  static std::vector<int> frames_of(std::span<const Run> runs) {
    std::vector<int> frames;
    for (const Run& run : runs) {
      for (int f = run.begin; f < run.end; ++f) frames.push_back(f);
    }
    return frames;
  }

  double linearise() {
    // Errors last longer than a frame, so more frames a second are no more evidence.
    const float weight = 30 / fit_.fps;
    objective_.clear();
    int block = 0;
    for (const Run& run : runs_) {
      const int first = calibrates_ ? run.begin : std::max(run.begin - reach, 0);
      for (int f = first; f < run.end; ++f) {
        pose_points(fit_.poses[f], fit_.setting.build, recent_[f % recent_.size()]);
        if (f < run.begin) continue;
        Instant now{fit_, pass_, f, std::min(f - first, reach), {}};
        for (int back = 0; back <= now.past; ++back) {
          now.points[back] = &recent_[(f - back) % recent_.size()];
        }
        objective_.begin_frame(block++, f - run.begin, weight);
        add_sightings(now, objective_);
        add_anatomy(now, objective_);
        if (pass_.slip_m_s > 0) add_ground(now, objective_);
        for (int i = 0; i < dof::count; ++i) objective_.damp(i, i < dof::turn ? 0.1f : damping_);
      }
    }
    // An estimator's bias does not average out, so beliefs keep their share in a longer take.
    objective_.begin_frame(0, 0, weight * block / 10);
    if (calibrates_) add_setting(fit_, objective_);
    return objective_.total();
  }

  void remember() {
    setting_ = fit_.setting;
    poses_.clear();
    for (const int f : frames_) poses_.push_back(fit_.poses[f]);
  }

  /// From the remembered state.
  void take(std::span<const double> step) {
    for (std::size_t i = 0; i < frames_.size(); ++i) {
      move_pose(fit_.poses[frames_[i]] = poses_[i], step.subspan(i * dof::count));
    }
    if (!calibrates_) return;
    move_setting(fit_.setting = setting_, step.subspan(frames_.size() * dof::count));
    follow_pans(fit_);
  }

  Fit& fit_;
  const Pass& pass_;
  std::vector<Run> runs_;
  bool calibrates_;
  std::vector<int> frames_;
  Objective objective_;
  std::array<Points, reach + 1> recent_;
  float damping_ = 4 * least_damping;  ///< Per square radian.
  Setting setting_;
  std::vector<BodyPose> poses_;
};

/// Runs spread over the frames that show the performer. The first and last have any T-pose.
std::vector<Run> excerpts(const Fit& fit) {
  constexpr int length = window_frames / excerpt_count;
  std::vector<int> shown;
  for (int f = 0; f < fit.frame_count(); ++f) {
    if (!fit.moments[f].lost) shown.push_back(f);
  }
  std::vector<bool> chosen(fit.frame_count());
  const int spare = std::max(static_cast<int>(shown.size()) - length, 0);
  for (int i = 0; i < excerpt_count; ++i) {
    const int first = shown[spare * i / (excerpt_count - 1)];
    std::fill_n(chosen.begin() + first, std::min(length, fit.frame_count() - first), true);
  }
  return find_runs(chosen, 0, 1);
}

}  // namespace

void refine(Fit& fit, const Pass& pass) {
  const int count = fit.frame_count();
  if (count <= window_frames) return Problem(fit, pass, {{0, count}}, pass.calibrates).minimise();
  if (pass.calibrates) Problem(fit, pass, excerpts(fit), true).minimise();
  // A window's last frames know nothing of what follows, so the next one fits them again.
  const int overlap = std::min(frames_in(1, fit.fps), window_frames / 3);
  for (int begin = 0; begin + overlap < count; begin += window_frames - overlap) {
    Problem(fit, pass, {{begin, std::min(begin + window_frames, count)}}, false).minimise();
  }
}

}  // namespace ossa::mocap::solver
