#include "ossa/corpus/audit/identity_checks.h"

#include <ranges>

#include "ossa/base/error.h"
#include "ossa/base/parse.h"
#include "ossa/corpus/audit/table_checks.h"

namespace ossa::corpus {
namespace {

constexpr std::string_view keep_twist = "plan again, and leave the column twist true";

constexpr Measure in_metres{Check::units, "metres", "lengths are in metres; plan again"};
constexpr Measure upright{Check::units, "axes", "+Y is up, +Z ahead and +X left; plan again"};
constexpr Measure own_joints{Check::skeleton, "joints", plan_again, "mm", 1};
constexpr Measure own_stature{Check::skeleton, "stature", plan_again, "mm", 1};
constexpr Measure centred{Check::skeleton, "inside", plan_again, "%", 100};
constexpr Measure twist_error{Check::twist, "rmse", keep_twist, "deg", 15};
constexpr Measure twist_sides{Check::twist, "sides", keep_twist, "deg", 3};
constexpr Measure covered{Check::dressed, "bare", plan_again, "%", 100 * (1 - least_cover)};

constexpr std::array<std::string_view, 2> side_names{"left", "right"};

void check_units(const IdentityRow& identity, Findings& findings) {
  const auto at = [&](Role role) { return identity.joints[joint_of(role)]; };
  const Vec3 up = at(Role::head) - (at(Role::left_foot) + at(Role::right_foot)) / 2.0f;
  const Vec3 left = at(Role::left_upper_arm) - at(Role::right_upper_arm);
  const Vec3 ahead = at(Role::left_toes) - at(Role::left_foot);
  findings.looked_at(Check::units);
  if (!is_finite(up + left + ahead)) return;
  const float ratio = length(up) / identity.stature_m;
  findings.require(in_metres,
                   !(length(up) < 0.9f || length(up) > 2.3f || ratio < 0.7f || ratio > 1),
                   "identity {} is {:.3g} m tall, with {:.3g} m from ankles to head", identity.id,
                   identity.stature_m, length(up));
  findings.require(
      upright,
      nearest_axis(up) == axis_y && nearest_axis(left) == axis_x && nearest_axis(ahead) == axis_z,
      "identity {} has its head along {}, its left along {} and its toes along {}", identity.id,
      axis_name(up), axis_name(left), axis_name(ahead));
}

void check_skeleton(const IdentityRow& identity, const anny::Identity& decoded,
                    const Measured& body, Findings& findings) {
  findings.looked_at(Check::skeleton);
  const ByJoint<Vec3> own = joints_in(*body.build.body, decoded);
  const auto off_mm = [&](int j) { return 1000 * distance(identity.joints[j], own[j]); };
  const int worst = std::ranges::max(std::views::iota(0, joint_count), {}, off_mm);
  findings.note(own_joints, off_mm(worst),
                "identity {}: its {} is {:.1f} mm from where its mesh has it", identity.id,
                role_name(joint_roles[worst]), off_mm(worst));
  findings.note(own_stature, 1000 * std::abs(identity.stature_m - decoded.stature_m),
                "identity {}: its stature is {:.3f} m, and its mesh's {:.3f} m", identity.id,
                identity.stature_m, decoded.stature_m);

  // Joints that were decoded wrongly would agree with themselves, but not with the skin.
  for (int s = 0; s < segment_count; ++s) {
    const Segment segment = segment_at(s);
    const auto& girths = body.gauge->girths;
    const Capsule& flesh =
        body.capsules[std::ranges::find(girths, segment.joint, &Gauge::Girth::joint) -
                      girths.begin()];
    const Vec3 from = identity.joints[segment.joint];
    const Vec3 aside =
        reject((flesh.from + flesh.to) / 2.0f - from, unit(identity.joints[segment.end] - from));
    const float off_pct = 100 * length(aside) / flesh.radius;
    findings.note(
        centred, off_pct,
        "identity {}: the bone of its {} is {:.0f}% of the way from the limb's middle to its skin",
        identity.id, role_name(joint_roles[segment.joint]), off_pct);
  }
}

/// Rolls both hands by a quarter turn from rest, outward or inward. Gives how far each forearm's
/// skin then is from an even ramp between elbow and wrist, as a root mean square in degrees.
Vec2 twist_errors_deg(const Build& build, std::span<const std::vector<VertexIndex>> forearms,
                      float way) {
  const auto bone_of = [&](Side side) {
    return std::pair(build.joints[joint_of(arm(side).lower)],
                     build.joints[joint_of(arm(side).end)]);
  };
  const auto roll_of = [&](Side side) { return way * sign_of(side) * pi / 2; };
  Posture posture = rest_posture(build);
  for (const Side side : both_sides) {
    const auto [elbow, wrist] = bone_of(side);
    Quat& hand = posture.turns[joint_of(arm(side).end)];
    hand = turn_about(unit(wrist - elbow), roll_of(side)) * hand;
  }
  const Palette palette = palette_of(build, posture);

  Vec2 errors_deg;
  for (const Side side : both_sides) {
    const auto [elbow, wrist] = bone_of(side);
    const Vec3 axis = unit(wrist - elbow);
    const std::vector<VertexIndex>& skin = forearms[static_cast<int>(side)];
    float squares = 0;
    for (const VertexIndex p : skin) {
      const float turned_rad =
          angle_about(axis, build.points[p] - elbow, skinned(build, palette, p) - elbow);
      squares += square(turned_rad - roll_of(side) * share_along(build.points[p], elbow, wrist));
    }
    errors_deg[static_cast<int>(side)] = degrees(std::sqrt(squares / skin.size()));
  }
  return errors_deg;
}

void check_twist(Id id, Vec2 errors_deg, Findings& findings) {
  findings.looked_at(Check::twist);
  const int worse = errors_deg[0] < errors_deg[1] ? 1 : 0;
  findings.note(twist_error, errors_deg[worse],
                "identity {}: the skin of its {} forearm twists {:.1f}° off an even ramp", id,
                side_names[worse], errors_deg[worse]);
  const float apart_deg = std::abs(errors_deg[0] - errors_deg[1]);
  findings.note(twist_sides, apart_deg, "identity {}: its forearms' twists differ by {:.1f}°", id,
                apart_deg);
}

void check_clothes(Id id, const Cover& cover, Findings& findings) {
  findings.looked_at(Check::dressed);
  const bool is_chest = cover.shares[Cover::chest] < cover.shares[Cover::hips];
  const float bare_pct = 100 * (1 - cover.shares[is_chest ? Cover::chest : Cover::hips]);
  findings.note(covered, bare_pct, "identity {} leaves {:.0f}% of its {} bare", id, bare_pct,
                is_chest ? "chest" : "hips");
}

}  // namespace

IdentityChecker::IdentityChecker(const Template& body, const Gauge& gauge,
                                 std::span<const GarmentRow> garments)
    : body_(body), gauge_(gauge), garments_(garments), covers_(covers_of(body, garments)) {
  for (const Side side : both_sides) {
    const Vec3 elbow = body.joints[joint_of(arm(side).lower)];
    const Vec3 wrist = body.joints[joint_of(arm(side).end)];
    for (VertexIndex p = 0; p < body.model.skin_points; ++p) {
      const float along = share_along(body.points[p], elbow, wrist);
      const Part part = body.part_at(p);
      if (along >= 0 && along <= 1 && part >= part_of(arm(side).upper) &&
          part <= part_of(arm(side).end))
        forearms_[static_cast<int>(side)].push_back(p);
    }
  }
}

std::optional<Measured> IdentityChecker::operator()(const IdentityRow& identity,
                                                    Findings& findings) const {
  check_units(identity, findings);
  check_clothes(identity.id, cover_of(covers_, identity.garments), findings);
  anny::Identity decoded;
  try {
    decoded = evaluate(body_.model, identity.phenotype);
  } catch (const Error& error) {
    findings.note({Check::skeleton, "decode", plan_again}, 1, "identity {} has no mesh: {}",
                  identity.id, error.what());
    return std::nullopt;
  }
  Measured body(gauge_,
                make_build(body_, std::move(decoded.points), identity.joints, identity.twist),
                sole_of(identity, garments_));
  check_skeleton(identity, decoded, body, findings);
  check_twist(
      identity.id,
      max(twist_errors_deg(body.build, forearms_, 1), twist_errors_deg(body.build, forearms_, -1)),
      findings);
  return body;
}

}  // namespace ossa::corpus
