#pragma once

#include <functional>
#include <memory>

#include "ossa/corpus/figure.h"
#include "ossa/corpus/plan.h"
#include "ossa/corpus/shoot/labels.h"
#include "ossa/media/raster.h"

namespace ossa::corpus {

/// In rising cost. All give the same labels, and all but the first the same maps.
enum class Rung { labels, flat, lit, path };
inline constexpr std::array<std::string_view, 4> rung_names{"labels", "flat", "lit", "path"};
constexpr const auto& names_of(Rung) { return rung_names; }

/// All but the colour describe the one point that the centre of each pixel sees.
struct Pictures {
  Bitmap color;
  Raster<std::uint16_t> depth_mm;  ///< Along the camera's Z; 0 where there is nothing.
  Bitmap normals;                  ///< In the camera's axes, as 127.5 (n + 1); black for nothing.
  Raster<std::uint8_t> persons;    ///< `LabelRow::mask_value`, or 0.
  Raster<std::uint8_t> parts;      ///< Each a `Part`.
};

/// One image with all that is known of it.
struct Shot {
  ImageRow image;
  std::vector<LabelRow> labels;
  std::optional<Pictures> pictures;
};

struct ShotOptions {
  Rung rung = Rung::lit;
  int samples = 16;  ///< Paths a pixel, on the last rung.
};

/// Gives a person's figure, on any thread. One without a `look` is drawn in clay.
using FigureSource = std::function<Figure(const PersonRow&)>;

class Backdrops;

/// Shoots the scenes of a plan, which must outlive it, on any number of threads at once.
class Photographer {
 public:
  Photographer(const Plan& plan, FigureSource figures, ShotOptions options);

  /// Hands over a shot for each of the scene's cameras, in any order and on any threads.
  void shoot(Id scene, const std::function<void(Shot)>& take) const;
  Shot shoot_image(Id camera) const;

 private:
  void shoot_with(std::span<const CameraRow> cameras, const std::function<void(Shot)>& take) const;

  const Plan& plan_;
  FigureSource figures_;
  ShotOptions options_;
  std::shared_ptr<Backdrops> backdrops_;
};

}  // namespace ossa::corpus
