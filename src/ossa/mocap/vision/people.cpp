#include "ossa/mocap/vision/people.h"

namespace ossa::mocap {
namespace {

constexpr std::size_t most_bystanders = 32;

bool is_head_of(const Detection& detection, const Figure& figure) {
  const Vec2 head = (figure[Mark::left_ear].pixel + figure[Mark::right_ear].pixel) / 2.0f;
  return distance(detection.head, head) < 0.07f * figure.region.side;
}

/// Stricter than what keeps a track going, as furniture and trees get this far.
bool is_convincing(const Figure& figure) {
  return figure.presence > 0.8f && figure.clarity > 0.55f;
}

}  // namespace

void add_person(std::vector<Figure>& people, const Figure& figure) {
  const auto twin =
      std::ranges::find_if(people, [&](const Figure& other) { return coincide(figure, other); });
  if (twin == people.end()) {
    people.push_back(figure);
  } else if (figure.score() > twin->score()) {
    *twin = figure;
  }
  std::ranges::stable_sort(people, {}, [](const Figure& it) { return it.region.centre.x; });
}

std::vector<Figure> confirm_people(Network& body, const Picture& picture,
                                   std::span<const Detection> detections, int most_tries,
                                   const Figure* known) {
  std::vector<Figure> people;
  std::vector<Region> tried;
  for (const Detection& detection : detections) {
    const auto explains = [&](const Figure& figure) { return is_head_of(detection, figure); };
    const auto repeats = [&](const Region& region) { return mismatch(detection.body, region) < 1; };
    if (known != nullptr && explains(*known)) continue;
    if (std::ranges::any_of(people, explains) || std::ranges::any_of(tried, repeats)) continue;
    if (std::ssize(tried) == most_tries) break;
    tried.push_back(detection.body);

    const Figure figure = settle_figure(body, picture, detection.body);
    if (is_convincing(figure) && (known == nullptr || !coincide(figure, *known)))
      add_person(people, figure);
  }
  return people;
}

float prominence_of(const Figure& figure, const Picture& picture) {
  const Vec2 size = picture.size();
  const float inside = std::ranges::count_if(
      figure.marks, [&](const Landmark& mark) { return picture.holds(mark.pixel); });
  const float aside = std::min(std::abs(2 * figure.region.centre.x / size.x - 1), 1.0f);
  const float stature = std::min(1.7f * pixels_per_metre(figure) / std::max(size.x, size.y), 1.0f);
  return square(stature * figure.score()) * inside / mark_count * (1 - 0.5f * square(aside));
}

void Crowd::count(const Picture& picture, const Figure* performer, std::span<const Figure> others) {
  if (performer != nullptr) performer_prominence += prominence_of(*performer, picture);
  std::vector<bool> counted(most_bystanders);
  for (const Figure& figure : others) {
    const Look look = look_of(figure, picture);
    std::size_t match = bystanders.size();
    float least = 0.7f;
    for (std::size_t i = 0; i < bystanders.size(); ++i) {
      const float apart = difference(look, bystanders[i].look);
      if (!counted[i] && apart < least) std::tie(match, least) = std::pair(i, apart);
    }
    if (match == most_bystanders) {
      match = std::ranges::min_element(bystanders, {}, &Bystander::prominence) - bystanders.begin();
      bystanders[match] = {};
    } else if (match == bystanders.size()) {
      bystanders.emplace_back();
    }
    counted[match] = true;
    Bystander& bystander = bystanders[match];
    blend_into(bystander.look, look, bystander.prominence == 0 ? 1 : 0.3f);
    bystander.region = figure.region;
    bystander.prominence += prominence_of(figure, picture);
    bystander.is_distinct |= performer != nullptr;
  }
}

float Crowd::difference_from(const Look& look) const {
  float least = infinity;
  for (const Bystander& bystander : bystanders) {
    if (bystander.is_distinct) least = std::min(least, difference(look, bystander.look));
  }
  return least;
}

bool Crowd::stands_at(const Region& region, const Look& look) const {
  return std::ranges::any_of(bystanders, [&](const Bystander& bystander) {
    return bystander.is_distinct && mismatch(region, bystander.region) < 1.5f &&
           difference(look, bystander.look) < 0.5f;
  });
}

const Bystander* Crowd::rival() const {
  const auto best = std::ranges::max_element(bystanders, {}, &Bystander::prominence);
  return best != bystanders.end() && best->prominence > 2 * performer_prominence ? &*best : nullptr;
}

}  // namespace ossa::mocap
