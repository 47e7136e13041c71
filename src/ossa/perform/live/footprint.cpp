#include "ossa/perform/live/footprint.h"

namespace ossa::perform {

void lay_on_ground(const GroundHeight& ground, const Sole& sole, float mm, Footprint& print) {
  constexpr float half_width_mm = 40, least_length_mm = 50;
  constexpr float edge_mm = 6;      // Off a straight line under the middle of the foot.
  constexpr float steepest = 0.8f;  // Rise over run.
  const Vec3 ahead(std::sin(print.heading_rad), 0, std::cos(print.heading_rad));
  const Vec3 left = cross(axis_y, ahead);
  const auto height = [&](float along_m, float across_m) {
    const Vec3 point = print.place + ahead * along_m + left * across_m;
    const float y = ground(point.x, point.z);
    return std::isfinite(y) ? y : print.place.y;  // As a ray that hits nothing may give.
  };
  const float back_m = sole.heel_m(), front_m = std::max(sole.tip_m(), least_length_mm * mm);
  const float middle_m = (back_m + front_m) / 2, side_m = half_width_mm * mm;
  const float heel = height(back_m, 0), tip = height(front_m, 0);
  const float on_left = height(middle_m, side_m), on_right = height(middle_m, -side_m);
  const Vec2 slope((tip - heel) / (front_m - back_m), (on_left - on_right) / (2 * side_m));
  const float bulge = (on_left + on_right - heel - tip) / 2;
  if (std::abs(bulge) > edge_mm * mm || length(slope) > steepest) {
    print.place.y = std::max({heel, tip, on_left, on_right});
    print.up = axis_y;
    return;
  }
  print.place.y = heel - slope.x * back_m + std::max(bulge, 0.0f);
  print.up = axis_y - slope.x * ahead - slope.y * left;
}

}  // namespace ossa::perform
