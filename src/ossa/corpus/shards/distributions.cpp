#include "ossa/corpus/shards/distributions.h"

#include <fmt/format.h>

#include "ossa/render/caption.h"

namespace ossa::corpus {
namespace {

constexpr PixelSize plot_size{280, 170};
constexpr int plot_margin = 12;
constexpr int bars_top = 46;
constexpr int bars_bottom = 146;
constexpr Pixel plot_paper{246, 247, 249, 255};
constexpr Pixel bar_color{58, 110, 190, 255};
constexpr TextStyle axis_style{9, {90, 96, 108, 255}};

void fill_box(Bitmap& page, int left, int right, int top, int bottom, Pixel color) {
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) page.at(x, y) = color;
  }
}

/// Bars, with labels spread evenly below them: one under each, or else from end to end.
Bitmap draw_bars(const std::vector<int>& counts, const std::vector<std::string>& labels) {
  constexpr int width = plot_size.width - 2 * plot_margin;
  const int bars = counts.size();
  const int tallest = std::max(std::ranges::max(counts), 1);
  Bitmap page(plot_size, plot_paper);
  for (int b = 0; b < bars; ++b) {
    const int height = std::ceil(1.0 * (bars_bottom - bars_top) * counts[b] / tallest);
    fill_box(page, plot_margin + b * width / bars, plot_margin + (b + 1) * width / bars - 1,
             bars_bottom - height, bars_bottom, bar_color);
  }
  fill_box(page, plot_margin, plot_margin + width, bars_bottom, bars_bottom + 1, axis_style.color);
  draw_text(page, fmt::format("tallest bar {}", tallest), plot_margin, bars_top - 8, width,
            axis_style);
  for (int i = 0; const std::string& label : labels) {
    const float share = std::ssize(labels) == bars ? (i + 0.5f) / bars : i / (labels.size() - 1.0f);
    const int room = text_width(label, axis_style);
    const int left = std::clamp<int>(plot_margin + share * width - room / 2.0f, plot_margin,
                                     plot_margin + width - room);
    draw_text(page, label, left, bars_bottom + 16, room, axis_style);
    ++i;
  }
  return page;
}

template <class Row>
SheetCell histogram(std::string caption, const std::vector<Row>& rows,
                    const std::type_identity_t<std::function<float(const Row&)>>& value_of) {
  constexpr int bins = 24;
  std::vector<float> values(rows.size());
  std::ranges::transform(rows, values.begin(), value_of);
  std::erase_if(values, [](float value) { return !std::isfinite(value); });
  if (values.empty()) return {Bitmap(plot_size, plot_paper), std::move(caption), "none"};
  const auto [low, high] = std::ranges::minmax(values);
  std::vector<int> counts(bins);
  double sum = 0;
  for (const float value : values) {
    ++counts[high > low ? std::min<int>(bins * ((value - low) / (high - low)), bins - 1)
                        : bins / 2];
    sum += value;
  }
  const auto text = [](double value) {
    return fmt::format("{:.3g}", std::round(1000 * value) / 1000 + 0.0);
  };
  return {draw_bars(counts, {text(low), text((low + high) / 2), text(high)}), std::move(caption),
          "mean " + text(sum / values.size())};
}

/// The last label takes all greater values.
SheetCell scene_tally(std::string caption, const Plan& plan, const std::vector<std::string>& labels,
                      const std::function<std::size_t(const SceneRow&)>& class_of) {
  std::vector<int> counts(labels.size());
  for (const SceneRow& scene : plan.scenes) ++counts[std::min(class_of(scene), labels.size() - 1)];
  return {draw_bars(counts, labels), std::move(caption)};
}

SheetStrip identity_plots(const Plan& plan) {
  const std::vector<IdentityRow>& rows = plan.identities;
  return {"Identities",
          std::to_string(rows.size()),
          {histogram("stature, m", rows, &IdentityRow::stature_m),
           histogram("weight, 0 to 1", rows, [](auto& it) { return it.phenotype.weight; }),
           histogram("gender, 1 female", rows, [](auto& it) { return it.phenotype.gender; }),
           histogram("age, 1 old", rows, [](auto& it) { return it.phenotype.age; }),
           histogram("skin tone, 1 dark", rows, &IdentityRow::skin_tone)}};
}

SheetStrip pose_plots(const Plan& plan) {
  const auto bend_of = [](Role left) {
    return [left](const PoseRow& pose) {
      const auto bend = [&](Side side) {
        return degrees(angle_between(Quat(), pose.rotations[joint_of(on(side, left))]));
      };
      return std::max(bend(Side::left), bend(Side::right));
    };
  };
  const auto lean = [](const PoseRow& pose) {
    Quat turn;
    for (int j = 0; j <= joint_of(Role::upper_chest); ++j) turn *= pose.rotations[j];
    return degrees(angle_between(turn * axis_y, axis_y));
  };
  // Each counts as often as somebody takes it.
  const auto plot = [&](std::string caption, const std::function<float(const PoseRow&)>& value_of) {
    return histogram(std::move(caption), plan.people,
                     [&](auto& it) { return value_of(plan.poses[it.pose]); });
  };
  return {"Poses",
          fmt::format("of {} people", plan.people.size()),
          {plot("hips' height, m", &PoseRow::hips_height_m), plot("chest's lean, deg", lean),
           plot("more bent knee, deg", bend_of(Role::left_lower_leg)),
           plot("more bent elbow, deg", bend_of(Role::left_lower_arm)),
           plot("above the floor, m", &PoseRow::clearance_m)}};
}

SheetStrip camera_plots(const Plan& plan) {
  // From the subject's hips, with Z the way that they are headed.
  const auto place = [&](const CameraRow& camera) {
    const std::span<const PersonRow> people = in_scene(plan.people, camera.scene);
    if (people.empty()) return Vec3(std::numeric_limits<float>::quiet_NaN());
    return turn_about(axis_y, -people[0].heading_rad) * (camera.position - people[0].position);
  };
  const auto view = [](const CameraRow& it) {
    return degrees(2 * std::atan(it.height / (2 * it.focal_px.y)));
  };
  const std::vector<CameraRow>& rows = plan.cameras;
  return {"Cameras",
          std::to_string(rows.size()),
          {histogram("field of view, deg", rows, view),
           histogram("distance, m", rows, [&](auto& it) { return length(place(it)); }),
           histogram("from the front, deg", rows,
                     [&](auto& it) { return degrees(angle_about(axis_y, axis_z, place(it))); }),
           histogram("elevation, deg", rows,
                     [&](auto& it) { return 90 - degrees(angle_between(axis_y, place(it))); }),
           histogram("height, m", rows, [](auto& it) { return it.position.y; })}};
}

SheetStrip scene_plots(const Plan& plan) {
  const std::vector<std::string> few{"0", "1", "2", "3", "4", "5+"};
  const auto sun_height = [](const LightRow& it) {
    return it.kind == LightKind::sun ? 90 - degrees(angle_between(axis_y, it.direction)) : infinity;
  };
  return {"Scenes",
          std::to_string(plan.scenes.size()),
          {scene_tally("split", plan, {split_names.begin(), split_names.end()},
                       [](auto& it) { return static_cast<std::size_t>(it.split); }),
           scene_tally("people", plan, few,
                       [&](auto& it) { return in_scene(plan.people, it.id).size(); }),
           scene_tally("occluders", plan, few,
                       [&](auto& it) { return in_scene(plan.occluders, it.id).size(); }),
           scene_tally("background", plan, {"sky", "photograph"},
                       [](auto& it) { return it.background != none; }),
           histogram("suns' elevation, deg", plan.lights, sun_height)}};
}

}  // namespace

Sheet distribution_sheet(const Plan& plan) {
  return {"Distributions",
          fmt::format("of the whole plan, seed {}", plan.seed()),
          {identity_plots(plan), pose_plots(plan), camera_plots(plan), scene_plots(plan)}};
}

}  // namespace ossa::corpus
