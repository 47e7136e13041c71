#include "ossa/render/heat_sheet.h"

#include "ossa/render/film.h"
#include "ossa/render/layout.h"

namespace ossa {

Bitmap draw_heat_sheet(const Scene& scene, std::span<const float> values,
                       const HeatSheetOptions& options, Warnings& warnings) {
  const Actor actor = make_actor(
      scene,
      {.roles = options.roles, .heat = steady_heat(options.scale, {values.begin(), values.end()})},
      warnings);
  std::vector<Viewpoint> viewpoints(options.sides.size());
  std::ranges::transform(options.sides, viewpoints.begin(), viewpoint_named);
  const Footage at_rest = plan_footage(actor, Clip{}, std::array{0.0f});
  auto rows = film_footage(actor, at_rest, viewpoints, options.cell);

  SheetStrip strip{"Rest pose"};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    strip.cells.push_back({std::move(rows[i].front()), options.sides[i]});
  }
  return draw_sheet(
      {.title = options.title, .strips = {std::move(strip)}, .legend = options.scale});
}

}  // namespace ossa
