#pragma once

#include "ossa/media/bitmap.h"
#include "ossa/pipeline/capture/job.h"

namespace ossa {

/// The strip under a review's pictures: confidence over the whole clip, doubtful spans in red,
/// filming faults in amber, each foot's contacts, and in words what is wrong at the moment.
class Timeline {
 public:
  static constexpr int height = 64;

  Timeline(const CaptureReport& take, int width);

  Bitmap draw(std::size_t frame) const;
  bool is_doubtful(std::size_t frame) const;

 private:
  /// In the clip's time.
  struct Remark {
    mocap::Doubt span;
    bool is_doubt = false;
  };

  /// The gravest, or null.
  const Remark* remark_at(std::size_t frame) const;

  const CaptureReport& take_;
  std::vector<Remark> remarks_;  ///< Doubts first.
  Bitmap chart_;
};

inline constexpr Pixel doubt_color{235, 60, 50, 255};
inline constexpr Pixel review_ground{24, 26, 30, 255};

/// Clipped to the picture.
void fill_box(Bitmap& picture, int x, int y, PixelSize size, Pixel color);

}  // namespace ossa
