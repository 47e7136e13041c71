#pragma once

#include "ossa/corpus/audit/findings.h"
#include "ossa/corpus/people/gauge.h"
#include "ossa/corpus/people/wardrobe.h"

namespace ossa::corpus {

/// Decodes an identity in full, and checks its units, skeleton, twist and clothes.
class IdentityChecker {
 public:
  /// The arguments must outlive it.
  IdentityChecker(const Template& body, const Gauge& gauge, std::span<const GarmentRow> garments);

  /// Empty for a phenotype that is out of range. May be called from several threads.
  std::optional<Measured> operator()(const IdentityRow& identity, Findings& findings) const;

 private:
  const Template& body_;
  const Gauge& gauge_;
  std::span<const GarmentRow> garments_;
  std::vector<Cover> covers_;
  std::array<std::vector<VertexIndex>, 2> forearms_;  ///< The skin of each.
};

}  // namespace ossa::corpus
