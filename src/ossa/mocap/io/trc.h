#pragma once

#include "ossa/mocap/io/landmark_file.h"

namespace ossa::mocap {

bool is_trc(std::string_view text);

/// The markers of a Track Row Column file that are joint centres or landmarks, by their names.
View trc_view(std::string_view text, const LandmarkHints& hints, Warnings& warnings);

}  // namespace ossa::mocap
