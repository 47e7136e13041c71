#pragma once

#include <span>
#include <vector>

#include "ossa/mocap/solve/body.h"
#include "ossa/mocap/solve/footage.h"

namespace ossa::mocap::solver {

/// A camera, and the habits of the estimator that guessed depth from its pictures.
struct Camera {
  Transform from_world;   ///< To OpenCV's axes, on the first frame.
  float focal = 1;        ///< Pixels.
  float usual_focal = 1;  ///< What to believe where the take does not tell.
  bool is_known = false;
  /// How much later its frames were taken than they are now timed, if that is open to question.
  std::optional<float> delay_s;
  float point_scale = 1;  ///< The relative points' size over the performer's.
  float lean_rad = 0;     ///< By which they tip about the picture's horizontal.
  float parallax = 1;     ///< 1 if their z is along the ray to the hips; 0 if along the camera's.
};

struct Floor {
  Vec3 up = axis_y;
  float level_m = 0;

  float height_of(Vec3 p) const { return dot(up, p) - level_m; }
};

/// The unknowns that all frames share.
struct Setting {
  Build build;
  Floor floor;
  /// How far a foot that looks planted gets, as a share of the body's way. Real feet roll in ways
  /// that few landmarks show, and strides measured without that would shorten the lens.
  float creep = 0;
  std::vector<Camera> cameras;  ///< By view; none for measured points.
};

/// Their numbers: the traits, the floor, the creep, then each camera.
namespace shared {
inline constexpr int tilt = trait_count, level = tilt + 2, creep = level + 1;
inline constexpr int turn = 0, place = 3, focal = 6, point_scale = 7, lean = 8, parallax = 9,
                     delay = 10;

constexpr int of_camera(int view, int unknown) { return creep + 1 + (delay + 1) * view + unknown; }
}  // namespace shared

/// What one foot does on one frame.
struct Footing {
  bool planted = false;
  bool on_floor = false;  ///< Planted, and not on a step; or sliding while it bears the body.
  bool on_heel = false;   ///< It rocks on its heel rather than its ball.
  /// Its landmarks move on from here too fast for a stance. A fit that has planted it hides that.
  bool hurries = false;
  bool unseen = false;  ///< No camera has seen it for a while, so it just stands.
};

/// What is known of a frame besides its landmarks.
struct Moment {
  std::array<Footing, 2> feet;  ///< By `Side`.
  bool t_pose = false;
  bool in_flight = false;
  bool off_the_edge = false;  ///< Below the floor, which was a table or a landing.
  bool lost = false;          ///< No view shows the performer, for too long to bridge.
  float unrest_m = 0;  ///< How far from over the feet its movement may put the centre of mass.
};

/// A take, and all that has been worked out about it so far.
struct Fit {
  float fps = 30;
  std::vector<Footage> footage;         ///< On the first view's frames.
  std::vector<std::vector<Quat>> pans;  ///< By view and frame: the camera's turn since the first.
  Setting setting;
  std::vector<BodyPose> poses;
  std::vector<Moment> moments;
  bool size_is_measured = false;  ///< One camera cannot tell a near child from a far adult.
  bool up_is_known = false;

  int frame_count() const { return static_cast<int>(poses.size()); }
  Transform camera_at(int view, int frame) const {
    return Transform{.rotation = pans[view][frame]} * setting.cameras[view].from_world;
  }
};

/// Cameras, size and poses straight from the landmarks, with the performer around the origin and
/// about upright. `height_m` is ignored where cameras or points measure it.
Fit first_guess(std::span<const View> views, std::vector<Footage> footage,
                std::optional<float> height_m, Warnings& warnings);

/// Works out `Fit::pans` from how the background moved, with the focal lengths as they now are.
void follow_pans(Fit& fit);

/// Moves the poses, the cameras, any measured points and the floor alike.
void move_world(Fit& fit, const Transform& change);

std::vector<Places> all_places(const Fit& fit);

/// Learns from the fit so far how good each view's relative points are, and trusts them that much.
void judge_points(Fit& fit);

/// How strictly one pass of the fit takes its evidence.
struct Pass {
  int iterations = 0;
  float outlier_sigmas = 2.5f;  ///< Landmarks further off than this lose their weight.
  float slip_m_s = 0;           ///< How fast a planted foot may move; 0 before there is a floor.
  /// Scales how much movement is usual. Smoothing shortens movement in depth more than across the
  /// picture, which would pass for a shorter lens, so passes that calibrate smooth less.
  float liveliness = 1;
  bool calibrates = true;  ///< Whether the `Setting` may change.
};

/// Improves all poses, and the setting, by damped Gauss-Newton steps. A long take is calibrated on
/// excerpts and then fitted in overlapping windows, so the equations never outgrow a fixed size.
void refine(Fit& fit, const Pass& pass);

}  // namespace ossa::mocap::solver
