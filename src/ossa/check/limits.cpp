#include "ossa/check/limits.h"

#include "ossa/base/error.h"
#include "ossa/base/parse.h"
#include "ossa/base/settings.h"
#include "ossa/base/text.h"

namespace ossa {
namespace {

constexpr int limits_version = 1;
constexpr float highest_limit = 1e9f;

constexpr std::pair<std::string_view, CheckLimit CheckLimits::*> named_limits[] = {
    {"uneven_scale", &CheckLimits::uneven_scale},
    {"rest_pose", &CheckLimits::bone_direction},
    {"inside", &CheckLimits::outside},
    {"weight_sum", &CheckLimits::weight_sum},
    {"seams", &CheckLimits::seam},
    {"reach", &CheckLimits::reach},
    {"symmetry", &CheckLimits::symmetry},
    {"edges", &CheckLimits::bad_edges},
    {"tear", &CheckLimits::tear},
    {"pinch", &CheckLimits::pinch},
    {"roll", &CheckLimits::roll},
    {"pop", &CheckLimits::pop},
    {"jump", &CheckLimits::jump},
    {"bone_length", &CheckLimits::bone_length},
    {"loop_seam", &CheckLimits::loop_seam},
    {"sliding", &CheckLimits::sliding},
    {"floating_feet", &CheckLimits::floating},
    {"sinking", &CheckLimits::sinking},
    {"show_through", &CheckLimits::show_through},
    {"holes", &CheckLimits::holes},
    {"layers", &CheckLimits::layers},
    {"floating", &CheckLimits::floating_gear},
};

CheckLimit& limit_named(CheckLimits& limits, std::string_view name, int line) {
  std::vector<std::string> known;
  for (const auto& [key, member] : named_limits) {
    if (key == name) return limits.*member;
    known.emplace_back(key);
  }
  fail("line {}: \"{}\" is not a limit; the limits are {}", line, name, join(known));
}

float number_of(const Setting& setting) {
  return with_context(fmt::format("line {}: {}", setting.line, setting.key),
                      [&] { return parse_number(setting.value, 0, highest_limit); });
}

/// The warning keeps its place in proportion.
void move_failure(CheckLimit& limit, float value) {
  limit = {limit.fail > 0 ? value * (limit.warn / limit.fail) : value, value};
}

void read_table(CheckLimit& limit, const SettingsTable& table) {
  std::optional<float> warning;
  for (const Setting& setting : table.settings) {
    if (setting.key == "warn") {
      warning = number_of(setting);
    } else if (setting.key == "fail" || setting.key == "limit") {
      move_failure(limit, number_of(setting));
    } else {
      fail("line {}: [{}] has no key \"{}\"; give warn or fail", setting.line, table.name,
           setting.key);
    }
  }
  limit.warn = warning.value_or(limit.warn);
  if (limit.warn > limit.fail) {
    fail("line {}: {} would warn at {:g}, after it fails at {:g}; lower warn or raise fail",
         table.line, table.name, limit.warn, limit.fail);
  }
}

}  // namespace

CheckLimits parse_limits(std::string_view toml) {
  CheckLimits limits;
  for (const SettingsTable& table : parse_settings(toml, limits_version)) {
    if (table.name.empty() || table.name == "limits") {
      for (const Setting& setting : table.settings) {
        move_failure(limit_named(limits, setting.key, setting.line), number_of(setting));
      }
    } else {
      read_table(limit_named(limits, table.name, table.line), table);
    }
  }
  return limits;
}

}  // namespace ossa
