#pragma once

#include <string>
#include <vector>

#include "ossa/base/zip.h"
#include "ossa/body/anny/model.h"

namespace ossa {

/// Files laid out as in ANNY's wheel, for a figure of square tubes with ANNY's bone names.
///
/// Its targets are plain functions of position: "maxheight" and "minheight" scale Y by 1.2 and 0.8,
/// "maxweight" scales Z by 1.5, a female "maxmuscle" scales X by 1.1, and "asian" adds 10 mm to Z.
/// The local change "head-trans-forward" moves the head 20 mm forward or 10 back, and the face
/// shape "jawOpen" lowers it by 5.
std::vector<ZipMember> tiny_anny_files();

/// Built from those files, once.
const anny::Model& tiny_anny();

}  // namespace ossa
