#include "ossa/pipeline/fixing.h"

#include <nlohmann/json.hpp>

#include "ossa/base/text.h"

namespace ossa {
namespace {

using Json = nlohmann::ordered_json;

/// Three decimals, so that 0.4f does not print as 0.4000000059604645.
double rounded(float x) { return std::round(1000.0 * static_cast<double>(x)) / 1000; }

Json levels_json(const ClippingLevels& levels) {
  return {{"show_through", rounded(levels.show_through)},
          {"layers", rounded(levels.layers)},
          {"holes", rounded(levels.holes)}};
}

Json shape_json(const ShapeFix& fix) {
  return {{"before", levels_json(fix.before)},
          {"after", levels_json(fix.after)},
          {"mean_offset_mm", rounded(1000 * fix.mean_offset_m)},
          {"largest_offset_mm", rounded(1000 * fix.largest_offset_m)},
          {"moved_pct", rounded(100 * fix.moved_share)}};
}

std::string describe_item(const ItemFix& fix) {
  const ShapeFix& all = fix.overall;
  std::string line = fmt::format("fix {}: show_through {:.2f}% -> {:.2f}%", fix.item,
                                 all.before.show_through, all.after.show_through);
  if (all.before.layers > 0 || all.after.layers > 0) {
    line += fmt::format(", layers {:.2f}% -> {:.2f}%", all.before.layers, all.after.layers);
  }
  if (fix.passes == 0) return line + "; left as it was";
  line += fmt::format("; moved {:.0f}% of it, {:.1f} mm on average and {:.0f} mm at most",
                      100 * all.moved_share, 1000 * all.mean_offset_m, 1000 * all.largest_offset_m);
  if (fix.reweighted_share == 0) return line;
  return line + fmt::format("; new weights on {:.0f}%", 100 * fix.reweighted_share);
}

}  // namespace

std::vector<std::string> describe_fix(const FixReport& report) {
  std::vector<std::string> lines;
  if (report.items.empty()) lines.emplace_back("fix: nothing is worn that could clip");
  if (report.used_test_poses) lines.emplace_back("fix: there are no clips, so test poses stood in");
  for (const ItemFix& fix : report.items) {
    lines.push_back(describe_item(fix));
    if (fix.undone.empty()) continue;
    lines.push_back(
        fmt::format("fix {}: pass {} was undone, as {}", fix.item, fix.passes + 1, fix.undone));
  }
  return lines;
}

std::string fix_json(const FixReport& report) {
  Json items = Json::array();
  for (const ItemFix& fix : report.items) {
    Json item{{"item", fix.item}};
    item.update(shape_json(fix.overall));
    item["reweighted_pct"] = rounded(100 * fix.reweighted_share);
    item["passes"] = fix.passes;
    item["undone"] = fix.undone.empty() ? Json() : Json(fix.undone);
    for (const ShapeFix& shape : fix.shapes) item["by_morph"][shape.morph] = shape_json(shape);
    items.push_back(std::move(item));
  }
  return Json{{"test_poses", report.used_test_poses}, {"items", items}}.dump(
      -1, ' ', false, Json::error_handler_t::replace);
}

html::Section fix_section(const FixReport& report) {
  std::vector<html::Comparison> rows;
  for (const ItemFix& fix : report.items) {
    for (const ShapeFix& it : fix.shapes) {
      const std::string subject = fmt::format(" of {} on {}", fix.item, it.morph);
      rows.push_back(
          {"show_through" + subject, it.before.show_through, it.after.show_through, "%"});
      if (it.before.layers == 0 && it.after.layers == 0) continue;
      rows.push_back({"layers" + subject, it.before.layers, it.after.layers, "%"});
    }
  }
  return {"Fixing", html::bullets(describe_fix(report)) + html::before_and_after(rows)};
}

}  // namespace ossa
