#include "ossa/corpus/audit/table_checks.h"
#include "ossa/corpus/rows.h"

namespace ossa::corpus {
namespace {

constexpr Measure finite{Check::ranges, "finite", plan_again};
constexpr Measure within{Check::ranges, "range", plan_again};
constexpr Measure normalised{Check::ranges, "unit_length", plan_again};

struct Range {
  float low = -infinity;
  float high = infinity;
};

constexpr Range share{0, 1};
constexpr Range nearby{-1000, 1000};
constexpr Range period{1e-3f, 100};

constexpr std::pair<std::string_view, Range> ranges[] = {
    {"garments.sole_m", {0, 0.3f}},
    {"garments.offsets", {-2, 2}},
    {"garments.weights", {0, 1.001f}},
    {"identities.stature_m", {1.2f, 2.5f}},
    {"identities.skin_tone", share},
    {"identities.hair_color", share},
    {"identities.hair_m", {0, 0.1f}},
    {"identities.colors", share},
    {"identities.accents", share},
    {"identities.periods_m", period},
    {"poses.time_s", {0, infinity}},
    {"poses.clearance_m", share},
    {"scenes.floor_color", share},
    {"scenes.floor_accent", share},
    {"scenes.floor_period_m", period},
    {"scenes.zenith_color", {0, 10}},
    {"scenes.horizon_color", {0, 10}},
    {"people.position", nearby},
    {"people.heading_rad", {-2 * pi, 2 * pi}},
    {"people.arm_spread_rad", {-1, 1}},
    {"people.foot_lift_m", {-0.3f, 0.3f}},
    {"cameras.width", {1, 16384}},
    {"cameras.height", {1, 16384}},
    {"cameras.focal_px", {1, 1e6f}},
    {"cameras.position", nearby},
    {"lights.color", {0, 10}},
    {"lights.radius_rad", {0, pi / 2}},
    {"occluders.position", nearby},
    {"occluders.half_size", {1e-3f, 100}},
    {"occluders.color", share},
};

Range range_of(std::string_view table, std::string_view column) {
  if (const auto trait = std::ranges::find(anny::traits, column, &anny::Trait::name);
      table == "identities" && trait != anny::traits.end()) {
    return {trait->lowest, 1};
  }
  for (const auto& [name, range] : ranges) {
    if (name == fmt::format("{}.{}", table, column)) return range;
  }
  return {};
}

/// The first number of a cell that is out of range.
template <class Cell>
std::optional<float> stray_in(const Cell& cell, Range range) {
  std::optional<float> stray;
  cells::Layout<Cell>::each(cell, [&](float value) {
    if (!stray && !(std::isfinite(value) && value >= range.low && value <= range.high))
      stray = value;
  });
  return stray;
}

void note_stray(std::string_view table, Id row, std::string_view column, float value, Range range,
                Findings& findings) {
  if (std::isfinite(value)) {
    findings.note(within, 1, "{}, row {}: {} is {:.4g}, and not from {:.4g} to {:.4g}{}", table,
                  row, column, value, range.low, range.high,
                  column == "age" ? ", as an adult's is" : "");
  } else {
    findings.note(finite, 1, "{}, row {}: {} is {}", table, row, column,
                  std::isnan(value) ? "NaN" : "infinite");
  }
}

void check_unit_lengths(const Plan& plan, Findings& findings) {
  const auto require = [&](float size, std::string_view table, Id row, std::string_view column) {
    findings.require(normalised, !(std::abs(size - 1) > 1e-3f),
                     "{}, row {}: {} has a length of {:.4g}, not 1", table, row, column, size);
  };
  for (const PoseRow& pose : plan.poses) {
    const auto error = [](Quat it) { return std::abs(length(it) - 1); };
    require(length(std::ranges::max(pose.rotations, {}, error)), "poses", pose.id, "a rotation");
  }
  for (const CameraRow& it : plan.cameras)
    require(length(it.rotation), "cameras", it.id, "rotation");
  for (const LightRow& it : plan.lights)
    require(length(it.direction), "lights", it.id, "direction");
}

}  // namespace

void check_ranges(const Plan& plan, Findings& findings) {
  each_table(plan, [&]<class Row>(std::string_view table, const std::vector<Row>& rows) {
    findings.looked_at(Check::ranges, rows.size());
    Row::columns([&]<class Member>(std::string_view column, Member member) {
      using Stored = cells::Layout<cells::CellOf<Row, Member>>::Stored;
      if constexpr (std::is_signed_v<Stored>) {
        const Range range = range_of(table, column);
        for (const Row& row : rows) {
          if (const auto stray = stray_in(std::invoke(member, row), range))
            note_stray(table, row.id, column, *stray, range, findings);
        }
      }
    });
  });
  check_unit_lengths(plan, findings);
  for (const SceneRow& scene : plan.scenes) {
    const auto lights = in_scene(plan.lights, scene.id);
    const auto shines = [](const LightRow& it) {
      return !(it.color.r + it.color.g + it.color.b < 0.03f);
    };
    findings.require(within, std::ranges::any_of(lights, shines), "scene {} is dark", scene.id);
  }
}

}  // namespace ossa::corpus
