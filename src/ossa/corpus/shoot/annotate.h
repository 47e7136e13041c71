#pragma once

#include "ossa/corpus/shoot/set.h"

namespace ossa::corpus {

/// Without its files.
ImageRow image_row(const Plan& plan, const CameraRow& camera);

/// A row for each person of the set, seen or not.
std::vector<LabelRow> annotate(const Plan& plan, const Set& set, const ImageRow& image,
                               const Raster<std::uint8_t>& persons);

}  // namespace ossa::corpus
