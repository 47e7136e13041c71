#pragma once

#include "ossa/media/bitmap.h"
#include "ossa/pipeline/project/project.h"

namespace ossa::projects {

/// One figure of a three-view turnaround sheet, scaled and centred in a square of the sheet's
/// background colour. Figures are told apart by what touches, not by thirds, so they may differ in
/// width and reach over each other. Captions and guide lines are left behind. It is an Error if the
/// sheet does not show three figures on a plain background.
Bitmap front_view(const Bitmap& sheet, const FrontViewOptions& options);

}  // namespace ossa::projects
