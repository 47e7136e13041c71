#pragma once

#include "ossa/pipeline/sheet.h"
#include "ossa/render/film.h"
#include "ossa/render/layout.h"

// What sheets and videos share: who is drawn, in which clips, and under what words.

namespace ossa {

struct CastMember {
  std::string name;   ///< For messages.
  std::string label;  ///< For the page.
  Actor actor;
  NodeIndex focus = none;
};

/// One clip as one member plays it.
struct Showing {
  std::size_t member = 0;
  std::optional<Clip> clip;  ///< Empty for the rest pose.
  std::string lender;        ///< The label of the member that it was retargeted from, if any.
  std::vector<float> times_s;
};

struct SheetCast {
  std::vector<CastMember> members;
  /// For each clip, one showing a member.
  std::vector<std::vector<Showing>> clips;
};

/// Leaves the showings' times to the caller.
SheetCast assemble_cast(std::span<const SheetInput> given, const SheetOptions& options,
                        Warnings& warnings);

Footage plan_showing(const SheetCast& cast, const Showing& showing);
/// The one range at which the camera shows all of one clip's showings.
float shared_range(const SheetCast& cast, std::span<const Footage> reels,
                   std::span<const Viewpoint> viewpoints, PixelSize cell);
/// Of that height, and as wide as the widest footage needs, within reason.
PixelSize fitting_cell(std::span<const std::vector<Footage>> reels,
                       std::span<const Viewpoint> viewpoints, int height);
std::vector<Viewpoint> viewpoints_of(std::span<const std::string> sides);

// Each has its words, and no pictures yet. `side` may be empty.
Sheet titled_sheet(const SheetCast& cast, std::string_view side);
SheetStrip headed_strip(const SheetCast& cast, const Showing& showing, std::string_view side);

SheetCell captioned(Bitmap picture, const SheetCast& cast, const Showing& showing,
                    const Moment& moment);
DrawnClip drawn_clip(const SheetCast& cast, const Showing& showing, const Footage& footage);

}  // namespace ossa
