#pragma once

#include <array>

namespace ossa::corpus {

/// The lines that COCO draws, between keypoints counted from 0.
inline constexpr std::array<std::array<int, 2>, 19> coco_skeleton{{{15, 13},
                                                                   {13, 11},
                                                                   {16, 14},
                                                                   {14, 12},
                                                                   {11, 12},
                                                                   {5, 11},
                                                                   {6, 12},
                                                                   {5, 6},
                                                                   {5, 7},
                                                                   {6, 8},
                                                                   {7, 9},
                                                                   {8, 10},
                                                                   {1, 2},
                                                                   {0, 1},
                                                                   {0, 2},
                                                                   {1, 3},
                                                                   {2, 4},
                                                                   {3, 5},
                                                                   {4, 6}}};

}  // namespace ossa::corpus
