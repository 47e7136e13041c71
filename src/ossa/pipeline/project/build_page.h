#pragma once

#include <span>

#include "ossa/pipeline/project/publish.h"

namespace ossa::projects {

/// An item as the report's first table shows it.
struct ItemCard {
  std::string name;
  OutputFolder::Icon icon;
  Status status = Status::unchecked;
  std::string verdict;
};

/// The one report of a build. It tells nothing of times or of the cache, so the same project always
/// gives the same page.
std::string build_page(const std::string& title, std::span<const Step> steps,
                       std::span<const ItemCard> items);

}  // namespace ossa::projects
