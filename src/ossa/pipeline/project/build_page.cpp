#include "ossa/pipeline/project/build_page.h"

#include "ossa/base/base64.h"
#include "ossa/media/codec.h"

namespace ossa::projects {
namespace {

using namespace html;

Markup icon_image(const ItemCard& item) {
  const std::optional<ImageFormat> format = image_format_of(item.icon.bytes);
  if (!format) return {};
  const std::string address =
      fmt::format("data:{};base64,{}", mime_type_of(*format), encode_base64(item.icon.bytes));
  return empty_element(
      "img", {{"alt", item.name}, {"style", "width: 96px"}, {"src", Markup::trusted(address)}});
}

Section items_section(std::span<const ItemCard> items) {
  std::vector<Row> rows;
  for (const ItemCard& item : items) {
    const Cell origin = item.icon.is_outdated  ? Cell{"painted before the item changed", "warn"}
                        : item.icon.is_painted ? Cell{"painted"}
                                               : Cell{"drawn"};
    rows.push_back({{icon_image(item)},
                    {element("a", {{"href", "#" + item.name + "-"}}, item.name)},
                    {badge(item.status)},
                    {item.verdict},
                    origin});
  }
  return {"Items", table(std::vector<std::string>{"", "Item", "Status", "Checks", "Icon"}, rows)};
}

}  // namespace

std::string build_page(const std::string& title, std::span<const Step> steps,
                       std::span<const ItemCard> items) {
  Page page{.title = title, .subtitle = "Each item is checked on each morph, in every frame"};
  std::vector<std::string> failures, warnings, changes;
  for (const Step& step : steps) {
    if (step.name.starts_with("generate:")) continue;
    page.verdict = std::max(page.verdict, step.failures.empty() ? step.status : Status::fail);
    std::ranges::copy(step.failures, std::back_inserter(failures));
    std::ranges::copy(step.warnings, std::back_inserter(warnings));
    for (const Change& it : step.changes) changes.push_back(step.name + ": " + it.text);
  }
  page.verdict_text = fmt::format("Failures: {}. Warnings: {}.", failures.size(), warnings.size());
  if (!failures.empty()) page.sections.push_back({"Failures", bullets(failures)});
  if (!items.empty()) page.sections.push_back(items_section(items));
  if (!warnings.empty()) page.sections.push_back({"Warnings", bullets(warnings)});
  if (!changes.empty()) page.sections.push_back({"Changed for the target", bullets(changes)});
  for (const Step& step : steps)
    std::ranges::copy(step.sections, std::back_inserter(page.sections));
  return encode_page(page);
}

}  // namespace ossa::projects
