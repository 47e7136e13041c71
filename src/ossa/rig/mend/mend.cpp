#include "ossa/rig/mend/mend.h"

#include "ossa/base/parallel.h"
#include "ossa/base/text.h"
#include "ossa/check/twist_error.h"
#include "ossa/rig/mend/correctives.h"
#include "ossa/rig/mend/half_angle.h"
#include "ossa/rig/mend/ramp.h"
#include "ossa/rig/mend/repair.h"
#include "ossa/rig/mend/trial.h"
#include "ossa/rig/mend/twist_joints.h"

namespace ossa {
namespace {

/// As far as a wrist turns, and about as far as it bends.
constexpr float wrist_turn_rad = radians(90);

constexpr float even_enough_rad = radians(4);

/// Small changes either way are noise: any new weights move the worst ring a little.
bool is_worse(const SkinStrain& after, const SkinStrain& before) {
  constexpr float unseen_pinch = 10;
  constexpr float pinch_noise = 2;
  const bool edges_worse = after.edges > 1.25f * before.edges + 0.25f;
  return after.pinch > std::max(before.pinch + pinch_noise, unseen_pinch) ||
         (edges_worse && after.pinch > before.pinch - pinch_noise);
}

/// Of the worse arm.
ForearmResponse forearm_response(const Scene& scene, const Humanoid& body) {
  std::array<ForearmResponse, 2> arms;
  parallel_for(arms.size(), [&](std::size_t i) {
    arms[i] = measure_forearm(scene, body, both_sides[i], wrist_turn_rad).value_or(arms[i]);
  });
  const auto& [a, b] = arms;
  return {std::max(a.twist_error_rad, b.twist_error_rad), std::max(a.girth_lost, b.girth_lost),
          std::max(a.bend_felt_m, b.bend_felt_m), std::max(a.widest_gap, b.widest_gap)};
}

/// No weights can twist the skin between two rings of vertices, or that a hand holds too firmly.
void explain_forearms(const ForearmResponse& response, Warnings& warnings) {
  constexpr float coarse = 0.35f;
  if (response.widest_gap > coarse) {
    warn(warnings,
         "{:.0f}% of a forearm has no edge loop, so a large roll still pinches it; add loops "
         "round it, five or more, and mend again",
         100 * response.widest_gap);
  } else if (response.twist_error_rad > even_enough_rad) {
    warn(warnings,
         "a forearm's skin is still {:.0f} degrees from turning evenly with the wrist; see "
         "whether the hand's weights reach far up it, or it is a rigid piece",
         degrees(response.twist_error_rad));
  }
}

bool has_correctives(const Scene& scene) {
  return std::ranges::count(scene.morphs, MorphKind::corrective, &Morph::kind) > 0;
}

class Mender {
 public:
  Mender(Scene& scene, const Humanoid& body) : scene_(scene), body_(body), trial_(scene, body) {}

  /// `change` does the step to a copy and says what it did, or nothing if there was nothing to do.
  template <class Change, class Judge>
  bool attempt(std::string name, const Change& change, const Judge& measures_worse) {
    Scene changed = scene_;
    std::string text = change(changed);
    if (text.empty()) return false;
    if (!strain_) strain_ = trial_.measure(scene_);
    MendStep step{std::move(name), std::move(text), false, *strain_, trial_.measure(changed)};
    step.undone = measures_worse(step, changed);
    report.steps.push_back(step);
    if (step.undone) return false;
    scene_ = std::move(changed);
    strain_ = step.after;
    return true;
  }

  template <class Change>
  bool attempt(std::string name, const Change& change) {
    return attempt(std::move(name), change,
                   [](const MendStep& it, const Scene&) { return is_worse(it.after, it.before); });
  }

  /// Judged by edges alone, and leniently: a vertex that was left behind, or a seam that opened,
  /// may have been hiding a pinch.
  bool repair() {
    const auto change = [&](Scene& scene) {
      std::string text = describe(repair_weights(scene, &body_));
      if (text.empty()) return text;
      strain_ = trial_.measure(scene_);
      trial_.forget_rest();
      return text;
    };
    return attempt("weights", change, [](const MendStep& it, const Scene&) {
      return it.after.edges > 2 * it.before.edges + 1;
    });
  }

  bool smooth(int passes) {
    return attempt("smooth", [&](Scene& scene) {
      smooth_weights(scene, passes);
      spread_twist_weights(scene, body_);
      return fmt::format("smoothed all weights in {} pass{}", passes, passes == 1 ? "" : "es");
    });
  }

  bool twist_joints() {
    const auto change = [&](Scene& scene) {
      const std::size_t driven = add_twist_joints(scene, body_).size();
      const std::size_t added = scene.nodes.size() - scene_.nodes.size();
      if (driven == 0) return std::string();
      const std::string own = fmt::format(", and drove {} of the rig's own", driven - added);
      return fmt::format("added {} twist joints{}", added, driven > added ? own : "");
    };
    return attempt("twist", change, [&](const MendStep& step, const Scene& changed) {
      // A forearm that is ramped already would now turn too far.
      const float error_rad = forearm_response(changed, body_).twist_error_rad;
      return is_worse(step.after, step.before) ||
             (error_rad > even_enough_rad &&
              error_rad > forearm_response(scene_, body_).twist_error_rad + even_enough_rad);
    });
  }

  bool half_angles() {
    return attempt("half_angle", [&](Scene& scene) {
      const std::size_t added = add_half_angle_joints(scene, body_).size();
      return added == 0 ? "" : fmt::format("added {} half-angle joints at elbows and knees", added);
    });
  }

  bool ramp(Warnings& warnings) {
    const auto change = [&](Scene& scene) {
      const std::size_t changed = ramp_forearms(scene, body_);
      return changed == 0 ? "" : fmt::format("ramped the weights of {} forearm vertices", changed);
    };
    const float error_rad = forearm_response(scene_, body_).twist_error_rad;
    const bool kept = attempt("ramp", change, [&](const MendStep&, const Scene& changed) {
      return forearm_response(changed, body_).twist_error_rad > error_rad;
    });
    if (!kept) return false;
    const ForearmResponse cost = forearm_response(scene_, body_);
    warn(
        warnings,
        "with the ramp, a forearm loses up to {:.0f}% of its girth when the wrist rolls 90 degrees",
        100 * cost.girth_lost);
    warn(warnings,
         "with the ramp, a forearm feels the wrist's bend: its middle moves up to {:.0f} mm at 90 "
         "degrees",
         1000 * cost.bend_felt_m);
    return true;
  }

  void correctives() {
    attempt("correctives", [&](Scene& scene) {
      const int count = add_correctives(scene, body_);
      return count == 0 ? "" : fmt::format("added {} corrective morphs", count);
    });
  }

  MendReport report;

 private:
  Scene& scene_;
  const Humanoid& body_;
  mending::Trial trial_;
  std::optional<SkinStrain> strain_;
};

}  // namespace

MendReport mend(Scene& scene, const Humanoid& body, const MendOptions& options,
                Warnings& warnings) {
  const std::size_t nodes = scene.nodes.size();
  const float twist_error_rad = forearm_response(scene, body).twist_error_rad;
  Mender mender(scene, body);
  bool changed = mender.repair();
  if (options.smooth > 0) changed |= mender.smooth(options.smooth);
  if (options.twist == TwistMethod::joints) changed |= mender.twist_joints();
  if (options.twist == TwistMethod::ramp) changed |= mender.ramp(warnings);
  if (options.twist != TwistMethod::ramp && options.half_angles) changed |= mender.half_angles();
  // Correctives suit the weights that they were made for.
  if (has_correctives(scene) ? changed : options.correctives) mender.correctives();
  bake_all_followers(scene, body);

  MendReport report = std::move(mender.report);
  for (std::size_t n = nodes; n < scene.nodes.size(); ++n) {
    report.added_joints.push_back(scene.nodes[n].name);
  }
  if (!report.added_joints.empty()) scene.declared_roles = body.roles;
  report.correctives = std::ranges::count(scene.morphs, MorphKind::corrective, &Morph::kind);
  const ForearmResponse response = forearm_response(scene, body);
  report.twist_error_rad = {twist_error_rad, response.twist_error_rad};
  if (options.twist != TwistMethod::off) explain_forearms(response, warnings);
  return report;
}

}  // namespace ossa
