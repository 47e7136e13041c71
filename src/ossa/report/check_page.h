#pragma once

#include <span>
#include <string>
#include <vector>

#include "ossa/check/result.h"
#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"
#include "ossa/report/page.h"

namespace ossa {

struct CheckPageOptions {
  std::string title;
  bool strict = false;               ///< Warnings fail the verdict.
  std::vector<html::Section> notes;  ///< A stage's own sections, which follow the verdict.
};

/// "Fails pinch and roll; warns of feet".
std::string describe_verdict(std::span<const CheckResult> results);

/// The verdict, every check, a table of clips by checks, and for each fault its places, close-ups
/// and plots. `body` may be null.
std::string check_page(const Scene& scene, const Humanoid* body,
                       std::span<const CheckResult> results, const CheckPageOptions& options);

/// The same as parts of a larger page. `anchor` is that of the first, and starts the others'.
std::vector<html::Section> check_sections(const Scene& scene, const Humanoid* body,
                                          std::span<const CheckResult> results,
                                          const std::string& anchor = {});

}  // namespace ossa
