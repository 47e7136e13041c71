#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ossa/base/error.h"
#include "ossa/base/file.h"
#include "ossa/media/bitmap.h"
#include "ossa/model/scene.h"

namespace ossa {

/// Which moments of a clip are drawn: `times_s` if there are any, or else `count` spread evenly.
struct Moments {
  int count = 6;
  std::vector<float> times_s;

  bool operator==(const Moments&) const = default;
};

/// What the skin is coloured by, in place of its own colours.
struct HeatChoice {
  enum class Kind { pinch, stretch, weights };

  Kind kind = Kind::pinch;
  std::string joint;  ///< For `weights`: a node or a role.

  bool operator==(const HeatChoice&) const = default;
};

struct SheetOptions {
  std::vector<std::string> clips;  ///< Names or globs. With none, the first clip.
  std::vector<std::string> sides;  ///< With none, front and left; in a video, front-left.
  Moments moments;
  std::string focus;  ///< A node or a role to look closely at; empty for the whole body.
  bool clay = false;
  bool bones = false;
  std::optional<PixelSize> cell;  ///< Otherwise shaped to fit the subject.
  std::optional<HeatChoice> heat;

  bool operator==(const SheetOptions&) const = default;
};

// What users type. Each throws an Error that says what is expected.
Moments parse_moments(std::string_view text);                 ///< "8", "0,0.5,1.25", "2s".
std::vector<std::string> parse_sides(std::string_view text);  ///< "front,left".
PixelSize parse_cell(std::string_view text);                  ///< "300x400", "256".
HeatChoice parse_heat(std::string_view text);                 ///< "pinch", "weights:leftHand".

/// One of the scenes that are drawn side by side.
struct SheetInput {
  std::string name;  ///< As the user gave it.
  Scene scene;
};

/// What a sheet shows of one clip, or of the rest pose, which has no name.
struct DrawnClip {
  std::string name;
  std::vector<float> times_s;
  std::vector<float> lowest_m;  ///< The height of the lowest point above the floor at each time.
  std::string file;
};

/// What a sheet or a video came to show.
struct SheetFacts {
  PixelSize size;
  PixelSize cell;
  std::vector<std::string> sides;
  std::vector<DrawnClip> clips;  ///< Clip after clip, and for each, file after file.
};

struct ContactSheet : SheetFacts {
  OutputFile file;
};

/// Rows are sides and columns are moments, clip after clip. The path's extension gives the format.
/// Several inputs are drawn at one scale, each with its own clip of each name; one that has none
/// gets that of the first that has, retargeted.
ContactSheet contact_sheet(std::span<const SheetInput> inputs, const Path& path,
                           const SheetOptions& options, Warnings& warnings);

/// Every clip on one page, in as much detail as their number leaves room for. The clips named in
/// `clips_first` lead, in that order.
OutputFile overview_sheet(const Scene& scene, const Path& png,
                          std::span<const std::string> clips_first, Warnings& warnings);

}  // namespace ossa
