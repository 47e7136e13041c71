#include "ossa/rig/fit/fit.h"

#include "ossa/base/error.h"
#include "ossa/base/parse.h"
#include "ossa/geometry/weld.h"
#include "ossa/rig/fit/joints.h"
#include "ossa/rig/fit/orient.h"
#include "ossa/rig/fit/strays.h"

namespace ossa {
namespace {

using namespace fitting;

constexpr int fine_voxels = 130'000;
/// A shape that scores less is no humanoid, unless pins say that it is.
constexpr float least_score = 0.025f;

JointPlaces transformed(JointPlaces places, const Mat4& matrix) {
  for (std::optional<Vec3>& place : places.values) {
    if (place) place = transform_point(matrix, *place);
  }
  return places;
}

template <class Visit>
void for_each_point(BodyFit& fit, const Visit& visit) {
  for (JointPlaces* places : {&fit.joints, &fit.tips}) {
    for (std::optional<Vec3>& place : places->values) {
      if (place) visit(*place);
    }
  }
  for (JointChain& chain : fit.chains) std::ranges::for_each(chain.points, visit);
}

void check_options(const FitOptions& options, const Bounds& bounds) {
  if (options.up && options.facing && dot(*options.up, *options.facing) != 0) {
    fail("it cannot face along {} with {} up; change --facing or --up", axis_name(*options.facing),
         axis_name(*options.up));
  }
  for (const Role role : all_roles) {
    const std::optional<Vec3>& pin = options.pins[role];
    if (!pin || distance(*pin, clamp(*pin, bounds.min, bounds.max)) < 0.1f * longest_side(bounds))
      continue;
    fail(
        "the hint for {} is far outside the mesh, which spans ({:.4g}, {:.4g}, {:.4g}) to ({:.4g}, "
        "{:.4g}, {:.4g}); give hints in the mesh's own space and units, as --write-hints does",
        role_name(role), bounds.min.x, bounds.min.y, bounds.min.z, bounds.max.x, bounds.max.y,
        bounds.max.z);
  }
}

/// A subject, and how it was stood up.
struct Attempt {
  Standing standing;
  Subject subject;
  float facing = 0;         ///< The evidence for it.
  bool faces_away = false;  ///< From the way that the user says it does.

  float score() const { return subject.survey.score * standing.symmetry; }
};

Attempt attempt_standing(const Standing& standing, const FitOptions& options) {
  Attempt it{standing, {transformed(*standing.soup, standing.matrix())}};
  Subject& subject = it.subject;
  subject.volume = fill_volume(subject.soup, standing.fullness, fine_voxels);
  subject.survey = survey_body(subject.volume);
  subject.pins = transformed(options.pins, standing.matrix());
  it.facing = facing_evidence(subject.soup, subject.survey, subject.pins);
  it.faces_away = options.facing && it.facing < -0.25f;
  if (options.facing) it.facing = infinity;
  return it;
}

/// Looks closely at the likeliest ways to stand, keeps the best, and faces it forward.
Attempt stand(Soup soup, const FitOptions& options) {
  constexpr std::size_t most_attempts = 3;
  constexpr float convincing = 0.6f;
  const std::vector<Standing> standings = find_standings(std::move(soup), options);
  if (standings.empty()) refuse("this shape does not stand that way up");
  std::optional<Attempt> best;
  for (const Standing& standing :
       std::span(standings).first(std::min(standings.size(), most_attempts))) {
    if (best && (best->score() > std::max(convincing, standing.score) ||
                 standing.score < 0.4f * std::max(best->score(), 0.1f * standings[0].score))) {
      break;
    }
    Attempt attempt = attempt_standing(standing, options);
    if (!best || attempt.score() > best->score()) best = std::move(attempt);
  }
  if (best->facing >= 0) return std::move(*best);
  // It is surveyed again, so that the voxels are the same whichever way it faced in its file.
  Attempt turned = attempt_standing(best->standing.about_face(), options);
  turned.facing = -best->facing;
  return turned;
}

/// Where the two sides differ by no more than voxels can tell, makes them mirror images.
void even_out(const Subject& subject, bool is_symmetric, JointPlaces& places) {
  for (const Role role : all_roles) {
    std::optional<Vec3>& one = places[role];
    std::optional<Vec3>& other = places[opposite(role)];
    if (!one || !other || subject.pins[role] || subject.pins[opposite(role)]) continue;
    const bool is_finger = on(Side::left, role) > Role::left_eye;
    const float tolerance = is_finger ? 0.004f : (is_symmetric ? 0.04f : 0.012f);
    if (distance(*one, mirrored(*other)) > tolerance) continue;
    const Vec3 mean = (*one + mirrored(*other)) / 2.0f;
    other = mirrored(mean);
    one = mean;
  }
}

BodyFit place_joints(const Attempt& attempt) {
  const Subject& subject = attempt.subject;
  const bool is_pinned = subject.pins[Role::left_hand] && subject.pins[Role::right_hand];
  if (!is_pinned && stands_on_four_legs(subject))
    refuse("this shape seems to stand on four legs or more");
  BodyFit fit;
  place_arms(subject, fit);
  const Survey& survey = subject.survey;
  const bool is_lump = survey.legs.crotch < 0.05f && survey.arms.score > least_arm_score &&
                       survey.arms.score < 0.35f;
  if ((survey.score < least_score || is_lump) && !is_pinned) {
    refuse("this shape does not stand on two legs with a head above two arms");
  }
  place_legs(subject, fit);
  place_trunk(subject, fit);
  const auto even = [&] {
    for (JointPlaces* it : {&fit.joints, &fit.tips})
      even_out(subject, attempt.standing.symmetry > 0.97f, *it);
  };
  even();
  const auto hides_hands = [&](const FitDoubt& it) {
    return it.kind == "arms_hidden" && !is_pinned;
  };
  if (std::ranges::none_of(fit.doubts, hides_hands)) place_fingers(subject, fit);
  even();
  place_tail(subject, fit);
  judge_pose(subject, fit);
  if (attempt.facing < 0.25f) {
    fit.doubts.push_back({"facing", "neither feet nor face show clearly which way is forward",
                          "if it faces backward, give --facing", 0.8f});
  }
  if (attempt.faces_away) {
    fit.doubts.push_back({"facing", "its feet or face point the other way from the facing given",
                          "look at the result, or leave the facing to be found", 0.6f});
  }
  std::erase_if(fit.doubts, [&](const FitDoubt& doubt) {
    const auto pinned = [&](Role role) { return subject.pins[role].has_value(); };
    return doubt.kind != "outside" && !doubt.guessed.empty() &&
           std::ranges::all_of(doubt.guessed, pinned);
  });
  for (const FitDoubt& doubt : fit.doubts) fit.confidence *= doubt.trust;
  return fit;
}

/// Those that are no part of the character. A plate or a speck is one only at the floor.
std::vector<StrayPart> describe_strays(std::span<const Stray> strays, const WeldedMesh& mesh,
                                       const Mat4& to_body, std::span<const Vec3> positions) {
  using enum Stray::Kind;
  std::vector<StrayPart> parts;
  std::vector<int> part_of(mesh.positions.size(), none);
  for (const auto& [kind, triangles] : strays) {
    float height = infinity;
    for (const Triangle& it : triangles)
      height = std::min(height, transform_point(to_body, mesh.positions[it[0]]).y);
    if ((kind == plate || kind == speck) && height > 0.05f) continue;
    for (const Triangle& triangle : triangles) {
      for (const VertexIndex v : triangle) part_of[v] = std::ssize(parts);
    }
    parts.push_back({kind == plate || kind == backdrop ? "a slab" : "a loose part"});
  }
  for (VertexIndex v = 0; v < positions.size(); ++v) {
    const int part = part_of[mesh.welded[v]];
    if (part == none) continue;
    parts[part].vertices.push_back(v);
    parts[part].bounds.add(positions[v]);
  }
  return parts;
}

/// On the floor under the hips, unless the mesh's `own` origin will do: then no vertex need move.
Vec3 choose_origin(Vec3 own, Vec3 hips) {
  constexpr Vec3 leeway{1e-3f, 1e-5f, 0.1f};
  const Vec3 ideal(0, 0, hips.z);
  return mix(ideal, own, lessThan(abs(own - ideal), leeway));
}

}  // namespace

BodyFit fit_body(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                 const FitOptions& options) {
  Soup soup{{positions.begin(), positions.end()}, {triangles.begin(), triangles.end()}};
  const Bounds bounds = bounds_of(soup);
  const float size = longest_side(bounds);
  if (!(size > 0) || !is_finite(bounds.size())) fail("there is no surface to fit a skeleton to");
  check_options(options, bounds);

  // From here on, nothing depends on the mesh's unit or on where it is.
  const Mat4 to_unit = to_matrix({.translation = -bounds.centre() / size, .scale = Vec3(1 / size)});
  const WeldedMesh mesh =
      weld(fitting::transformed(std::move(soup), to_unit).positions, triangles, 2e-6f);
  soup = {mesh.positions, mesh.triangles};
  std::erase_if(soup.triangles,
                [&](const Triangle& it) { return soup.area_vector(it) == Vec3(0); });
  if (soup.triangles.empty()) fail("there is no surface to fit a skeleton to");
  const std::vector<Stray> strays = remove_strays(soup);
  const Attempt attempt =
      stand(std::move(soup), {options.up, options.facing, transformed(options.pins, to_unit)});
  BodyFit fit = place_joints(attempt);
  fit.strays = describe_strays(strays, mesh, attempt.standing.matrix(), positions);

  fit.height = attempt.standing.height * size;
  const Vec3 origin = transform_point(attempt.standing.matrix() * to_unit, Vec3(0));
  const Vec3 foothold = choose_origin(origin, *fit.joints[Role::hips]);
  fit.placement = {fit.height * (origin - foothold), normalize(quat_cast(attempt.standing.turn))};
  for_each_point(fit, [&](Vec3& p) { p = fit.height * (p - foothold); });
  return fit;
}

}  // namespace ossa
