#include "ossa/mocap/vision/follower.h"

#include <utility>

namespace ossa::mocap {
namespace {

constexpr std::size_t most_held = 20;
constexpr float search_interval_s = 0.5f;
/// For this long after a loss, the performer's place says more than their look.
constexpr float fresh_loss_s = 0.7f;
/// Pictures further apart than this are each read twice, as a neighbour cannot stand in for the
/// mirror image.
constexpr float sparse_s = 0.13f;
/// Only a picture that comes sooner than this after the last reading may be passed over.
constexpr float dense_s = 0.045f;
constexpr float calm_speed = 1;                   ///< Sides of the region a second, or about 2 m/s.
constexpr float most_saved = 40, most_owed = 25;  ///< Readings.
constexpr float good_score = 0.6f;
constexpr float clear_score = 0.7f;

bool is_there(const Figure& figure) { return figure.presence > 0.5f && figure.clarity > 0.25f; }

/// The mean of a reading and its mirror image's, if they agree; or else the better.
Figure mean_of(Figure a, const Figure& b) {
  for (int i = 0; i < mark_count; ++i) {
    if (distance(a.marks[i].pixel, b.marks[i].pixel) > 0.1f * a.region.side)
      return a.score() >= b.score() ? a : b;
  }
  for (int i = 0; i < mark_count; ++i) {
    Landmark& mark = a.marks[i];
    mark = {(mark.pixel + b.marks[i].pixel) / 2.0f, (mark.point + b.marks[i].point) / 2.0f,
            (mark.confidence + b.marks[i].confidence) / 2};
  }
  return a;
}

}  // namespace

Region Follower::Trail::predict(float at_s) const {
  const float ahead_s = std::clamp(at_s - time_s, -0.2f, 0.2f);
  return {region.centre + velocity * ahead_s, region.side, region.angle + spin * ahead_s};
}

void Follower::Trail::extend(const Figure& figure, float at_s) {
  const float step_s = at_s - time_s;
  const float angle = unwrap(figure.region.angle, region.angle);
  velocity = mix(velocity, (figure.region.centre - region.centre) / step_s, 0.4f);
  spin = std::lerp(spin, std::clamp((angle - region.angle) / step_s, -15.0f, 15.0f), 0.3f);
  // A doubtful reading tends to swell or shrink the region, which makes the next one worse.
  const float most = std::exp(std::abs(step_s) * (figure.score() > good_score ? 4 : 0.7f));
  region = {figure.region.centre,
            std::clamp(figure.region.side, region.side / most, region.side * most), angle};
  time_s = at_s;
  mirrored = figure.mirrored;
}

Follower::Follower(PoseModel body, float readings_per_s, const Wanted& wanted)
    : detector_(make_network(PoseModel::detector)),
      body_(make_network(body)),
      scout_(make_network(PoseModel::body_full)),
      number_(wanted.number),
      look_(wanted.look),
      usual_look_(wanted.look.value_or(Look{})),
      readings_per_s_(readings_per_s) {}

std::vector<Followed> Follower::add(const std::shared_ptr<const Picture>& picture,
                                    const Crowd& crowd) {
  if (picture && passes_over(*picture)) {
    passed_over_ = picture;
    return {};
  }
  const std::shared_ptr<const Picture> before = std::exchange(passed_over_, nullptr);
  if (picture || before) held_.push_back({picture ? picture : before});
  if (held_.empty()) return {};
  decide_latest(crowd, !picture);

  const std::size_t kept = held_.back().figure || !picture ? 0 : std::min(held_.size(), most_held);
  std::vector<Followed> decided(held_.begin(), held_.end() - kept);
  held_.erase(held_.begin(), held_.end() - kept);
  return decided;
}

/// Work is counted, not timed, so that a busy machine gives the same result.
float Follower::spare_readings() const {
  constexpr float light_share = 0.25f;
  return allowance_ - body_.run_count() -
         light_share * (detector_.run_count() + scout_.run_count());
}

bool Follower::passes_over(const Picture& picture) const {
  if (!trail_ || passed_over_) return false;
  return picture.time_s - decided_s_ < dense_s && (is_calm_ || spare_readings() < 1);
}

void Follower::decide_latest(const Crowd& crowd, bool is_last) {
  const Picture& picture = *held_.back().picture;
  std::optional<Figure>& figure = held_.back().figure;
  const float since_s = trail_ ? picture.time_s - trail_->time_s : infinity;
  const bool is_lost = !trail_ || held_.size() > 1;
  allowance_ +=
      std::min((picture.time_s - std::exchange(decided_s_, picture.time_s)) * readings_per_s_,
               most_saved - spare_readings());
  const bool may_search = picture.time_s >= next_search_s_ && spare_readings() > -most_owed;
  is_calm_ = false;

  if (!is_lost) {
    figure = step(picture, *trail_, crowd);
  } else if (since_s < fresh_loss_s) {
    if (const auto next = step(picture, *trail_, crowd))
      figure = recognise(picture, {&*next, 1}, crowd);
  }
  std::optional<Figure> found;
  if (!figure) {
    if (may_search || is_last) next_search_s_ = picture.time_s + search_interval_s;
    if (may_search || is_last || (since_s < fresh_loss_s && spare_readings() > 0))
      found = trail_ ? search(picture, crowd, may_search || is_last) : first_search(picture, crowd);
  } else if (figure->score() < good_score && may_search && spare_readings() > 0) {
    next_search_s_ = picture.time_s + search_interval_s / 4;
    found = second_opinion(picture, *figure);
  }
  if (found) {
    figure = found;
    trail_ = {found->region, picture.time_s};
  } else if (figure) {
    trail_->extend(*figure, picture.time_s);
  } else {
    return;
  }

  is_calm_ = last_figure_ && figure->score() > good_score &&
             widest_move(*last_figure_, *figure) < calm_speed * since_s;
  last_figure_ = figure;
  const Look seen = look_of(*figure, picture);
  const float weight = std::min(since_s, 0.2f) * ease(0.4f, 0.7f, figure->score());
  blend_into(*look_, seen, weight * 1.5f);
  blend_into(usual_look_, seen, weight * 0.1f);
  trace_back(crowd);
}

/// A wrong pose leads to a wrong region and so keeps itself going. The detector starts afresh.
std::optional<Figure> Follower::second_opinion(const Picture& picture, const Figure& doubtful) {
  const Region& region = doubtful.region;
  const std::array tiles{Region{region.centre, 1.3f * region.side, upright_},
                         Region{region.centre, 1.3f * region.side, upright_ + pi}};
  for (const Figure& rough : find_people(picture, tiles, 1)) {
    if (!coincide(rough, doubtful)) continue;
    const Figure figure = read_figure(body_, picture, rough.region);
    if (figure.score() > doubtful.score() + 0.1f) return figure;
  }
  return std::nullopt;
}

/// Reads the picture where the trail leads. Every other one is read in a mirror, so that the
/// model's bias to one side can be averaged out at no cost.
std::optional<Figure> Follower::step(const Picture& picture, const Trail& trail,
                                     const Crowd& crowd) {
  const bool is_sparse = std::abs(picture.time_s - trail.time_s) > sparse_s && held_.size() == 1;
  const bool mirrored = !trail.mirrored && !is_sparse;
  const Region expected = trail.predict(picture.time_s);
  Figure best = is_sparse ? settle_figure(body_, picture, expected)
                          : read_figure(body_, picture, expected, mirrored);
  const auto try_again = [&](const Region& region, bool in_mirror) {
    if (spare_readings() < 1) return;
    const Figure figure = read_figure(body_, picture, region, in_mirror);
    if (figure.score() > best.score()) best = figure;
  };
  if (is_sparse) {
    best = mean_of(best, read_figure(body_, picture, best.region, true));
  } else if (is_there(best) && mismatch(expected, best.region) > 1) {
    try_again(best.region, mirrored);
  }
  if (best.score() < 0.4f && held_.size() == 1) try_again(expected, !mirrored);
  if (!is_there(best)) return std::nullopt;

  // Somebody who passes in front can carry the track away.
  const Look seen = look_of(best, picture);
  const float strange = std::min(difference(seen, *look_), difference(seen, usual_look_));
  if (strange > 1.5f || (strange > 0.5f && crowd.difference_from(seen) < 0.6f * strange))
    return std::nullopt;
  return best;
}

std::vector<Figure> Follower::find_people(const Picture& picture, std::span<const Region> tiles,
                                          int most_tries) {
  const std::vector<Detection> detections = detect_people(detector_, picture, tiles);
  std::vector<Figure> people = confirm_people(scout_, picture, detections, most_tries);
  return people.empty() ? confirm_people(body_, picture, detections, 1) : people;
}

/// Widens the search until somebody is clearly seen: to smaller people, and then to other ways up,
/// as a video may lie on its side with nothing to say so.
std::optional<Figure> Follower::first_search(const Picture& picture, const Crowd& crowd) {
  const int round = search_count_++ % 4;
  std::array<std::vector<Region>, 4> stages;
  const auto add_tiles = [&](int stage, int depth, int quarters) {
    std::ranges::copy(tiles_of(picture.size(), depth, quarters * pi / 2),
                      std::back_inserter(stages[stage]));
  };
  for (const int depth : {0, 1}) add_tiles(0, depth, 0);
  add_tiles(number_ || look_ ? 0 : 1, 2, 0);  // Whoever is asked for may not be prominent.
  for (const int quarters : {1, 3, 2}) add_tiles(2, 0, quarters);
  add_tiles(3, round == 0 ? 3 : 1, round);

  std::vector<Figure> people;
  const auto is_clear = [](const Figure& figure) { return figure.score() > clear_score; };
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    const bool is_counting = stage == 1 && people.size() > 1;  // To number them as --person does.
    if (std::ranges::any_of(people, is_clear) && !is_counting) break;
    for (const Figure& figure : find_people(picture, stages[stage], stage < 2 ? 10 : 3))
      add_person(people, figure);
  }
  const std::optional<Figure> found =
      look_ ? recognise(picture, people, crowd) : choose(picture, people);
  if (!found) return std::nullopt;
  upright_ = std::round(found->region.angle / (pi / 2)) * (pi / 2);
  return settle_figure(body_, picture, found->region);
}

/// Looks around the place of the loss, and if asked in all of the picture.
std::optional<Figure> Follower::search(const Picture& picture, const Crowd& crowd,
                                       bool everywhere) {
  const Region last = trail_->predict(picture.time_s);
  std::vector<Region> tiles{{last.centre, 1.5f * last.side, upright_}};
  for (int depth = 0; everywhere && depth <= 2; ++depth)
    std::ranges::copy(tiles_of(picture.size(), depth, upright_), std::back_inserter(tiles));
  const std::optional<Figure> found =
      recognise(picture, find_people(picture, tiles, everywhere ? 5 : 1), crowd);
  return found ? std::optional(settle_figure(body_, picture, found->region)) : std::nullopt;
}

std::optional<Figure> Follower::choose(const Picture& picture, std::span<const Figure> people) {
  choice_.people = std::max<int>(choice_.people, people.size());
  if (std::ssize(people) < number_.value_or(1)) return std::nullopt;
  const auto chosen = number_ ? people.begin() + (*number_ - 1)
                              : std::ranges::max_element(people, {}, [&](const Figure& figure) {
                                  return prominence_of(figure, picture);
                                });
  choice_ = {picture.time_s, static_cast<int>(chosen - people.begin()) + 1,
             static_cast<int>(people.size())};
  look_ = usual_look_ = look_of(*chosen, picture);
  return *chosen;
}

/// Which of these is the performer, if any. Better a gap than the wrong person.
std::optional<Figure> Follower::recognise(const Picture& picture, std::span<const Figure> people,
                                          const Crowd& crowd) const {
  std::optional<Figure> best;
  float least = infinity;
  for (const Figure& figure : people) {
    const Look seen = look_of(figure, picture);
    const float strange = std::min(difference(seen, *look_), difference(seen, usual_look_));
    float away = 0;  // In regions, of which a sprinter covers about four a second.
    bool is_near = false;
    if (trail_) {
      const float since_s = picture.time_s - trail_->time_s;
      const Region last = trail_->predict(picture.time_s);
      away = distance(figure.region.centre, last.centre) / last.side +
             std::abs(std::log(figure.region.side / last.side));
      if (away > 0.6f + 3 * since_s) continue;
      is_near = since_s < fresh_loss_s && away < 0.5f;
    }
    if (strange > (is_near ? 1.2f : 0.9f)) continue;
    if (crowd.difference_from(seen) < 0.8f * strange && strange > 0.3f) continue;
    if (!is_near && crowd.stands_at(figure.region, seen)) continue;
    if (const float cost = strange + 0.2f * away; cost < least) {
      least = cost;
      best = figure;
    }
  }
  return best;
}

/// Fills the held pictures from the latest backwards, for as long as the track lasts.
void Follower::trace_back(const Crowd& crowd) {
  Trail trail = *trail_;
  for (auto it = held_.rbegin() + 1; it != held_.rend(); ++it) {
    it->figure = step(*it->picture, trail, crowd);
    if (!it->figure) return;
    trail.extend(*it->figure, it->picture->time_s);
  }
}

}  // namespace ossa::mocap
