#include "ossa/mocap/vision/body.h"

namespace ossa::mocap {
namespace {

constexpr int input_size = 256;
constexpr int map_size = 64;
/// After the marks come the two points of `body_region`, and four that are not used.
constexpr int channel_count = 39;

/// Shoulders to wrists, and hips to ankles.
constexpr std::array limb_joints{11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28};

struct Peak {
  Vec2 in_crop;
  float height = 0;
};

/// Moves a regressed point to the centre of the heat around it, where there is enough.
Peak refine(std::span<const float> heatmaps, int channel, Vec2 in_crop) {
  constexpr int reach = 3;
  constexpr float cell_size = static_cast<float>(input_size) / map_size;
  const glm::ivec2 cell = clamp(floor(in_crop / cell_size), -1.0f, 1.0f * map_size);
  if (std::min(cell.x, cell.y) < 0 || std::max(cell.x, cell.y) >= map_size) return {in_crop};
  Vec2 sum(0);
  float total = 0, height = 0;
  for (int y = std::max(cell.y - reach, 0); y <= std::min(cell.y + reach, map_size - 1); ++y) {
    for (int x = std::max(cell.x - reach, 0); x <= std::min(cell.x + reach, map_size - 1); ++x) {
      const float heat = sigmoid(heatmaps[(y * map_size + x) * channel_count + channel]);
      sum += heat * Vec2(x, y);
      total += heat;
      height = std::max(height, heat);
    }
  }
  // Eased, as a threshold would make a faint joint jump between the two answers.
  return {mix(in_crop, cell_size * sum / total, ease(0.3f, 0.6f, height)), height};
}

}  // namespace

float mismatch(const Region& a, const Region& b) {
  return std::max({distance(a.centre, b.centre) / (0.08f * b.side),
                   std::abs(std::log(a.side / b.side)) / 0.18f,
                   std::abs(unwrap(a.angle - b.angle, 0)) / radians(25)});
}

Figure read_figure(Network& body, const Picture& picture, const Region& region, bool mirrored) {
  crop(picture, region, input_size, {.mirrored = mirrored}, body.input());
  body.run();
  const auto raw = [&](int channel) { return body.output(0).subspan(5 * channel, 5); };
  const auto locate = [&](int channel) {
    Peak peak = refine(body.output(2), channel, {raw(channel)[0], raw(channel)[1]});
    if (mirrored) peak.in_crop.x = input_size - peak.in_crop.x;
    return std::pair(region.place(peak.in_crop, input_size), peak.height);
  };

  Figure figure{.presence = body.output(1)[0], .mirrored = mirrored};
  figure.region = body_region(locate(mark_count).first, locate(mark_count + 1).first);
  figure.region.side = std::max(figure.region.side, 8.0f);
  float joints_inside = 0;
  for (int i = 0; i < mark_count; ++i) {
    const int channel = mirrored ? static_cast<int>(opposite(static_cast<Mark>(i))) : i;
    const auto [pixel, height] = locate(channel);
    const auto xyz = body.output(3).subspan(3 * channel, 3);
    const float visibility = sigmoid(raw(channel)[3]);
    // A hidden joint with a clear peak is still well placed; one outside the picture is a guess.
    const float confidence = std::lerp(0.25f, 1.0f, visibility) * ease(0, 0.75f, height);
    figure.marks[i] = {pixel,
                       region.orient(std::array{mirrored ? -xyz[0] : xyz[0], xyz[1], xyz[2]}),
                       std::max(picture.holds(pixel) ? confidence : 0, 0.02f)};
    if (picture.holds(pixel) && (i == 0 || std::ranges::count(limb_joints, i) > 0)) {
      figure.clarity += height;
      ++joints_inside;
    }
  }
  figure.clarity /= std::max(joints_inside, 3.0f);
  return figure;
}

Figure settle_figure(Network& body, const Picture& picture, Region region) {
  Figure figure = read_figure(body, picture, region);
  for (int pass = 1; pass < 3 && figure.presence > 0.1f && mismatch(region, figure.region) > 0.7f;
       ++pass) {
    region = figure.region;
    figure = read_figure(body, picture, region);
  }
  return figure;
}

float pixels_per_metre(const Figure& figure) {
  float pixels = 0, metres = 0;
  for (const int a : limb_joints) {
    for (const int b : limb_joints) {
      const Landmark &from = figure.marks[a], &to = figure.marks[b];
      pixels += from.confidence * to.confidence * distance(from.pixel, to.pixel);
      metres += from.confidence * to.confidence * length(Vec2(from.point - to.point));
    }
  }
  return pixels / std::max(metres, 1e-6f);
}

float widest_move(const Figure& from, const Figure& to) {
  float widest = 0;
  for (const int i : limb_joints)
    widest = std::max(widest, distance(from.marks[i].pixel, to.marks[i].pixel));
  return widest / to.region.side;
}

bool coincide(const Figure& a, const Figure& b) {
  const auto apart = [&](Mark left) {
    const Mark right = opposite(left);
    return distance(a[left].pixel + a[right].pixel, b[left].pixel + b[right].pixel) / 2;
  };
  const float side = std::max(a.region.side, b.region.side);
  if (std::min(apart(Mark::left_shoulder), apart(Mark::left_hip)) < 0.07f * side) return true;
  const Vec2 offset = turned(b.region.centre - a.region.centre, -a.region.angle);
  const bool is_inverted = std::cos(a.region.angle - b.region.angle) < -0.5f;
  return is_inverted && std::abs(offset.x) < 0.1f * side && std::abs(offset.y) < 0.3f * side;
}

}  // namespace ossa::mocap
