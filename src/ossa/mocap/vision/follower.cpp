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
constexpr float sparse_s = 0.075f;
constexpr float spare_readings_per_s = 4;
constexpr float good_score = 0.6f;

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

Follower::Follower(PoseModel body, const Wanted& wanted)
    : detector_(make_network(PoseModel::detector)),
      body_(make_network(body)),
      number_(wanted.number),
      look_(wanted.look),
      usual_look_(wanted.look.value_or(Look{})) {}

std::vector<Followed> Follower::add(const std::shared_ptr<const Picture>& picture,
                                    const Crowd& crowd) {
  if (picture) held_.push_back({picture});
  if (held_.empty()) return {};
  Followed& latest = held_.back();
  const float time_s = latest.picture->time_s;
  const float since_s = trail_ ? time_s - trail_->time_s : infinity;
  const bool is_lost = !trail_ || held_.size() > 1;

  if (picture && (!is_lost || since_s < fresh_loss_s)) {
    if (!is_lost)
      spare_readings_ = std::min(spare_readings_ + since_s * spare_readings_per_s, 40.0f);
    latest.figure = step(*picture, *trail_, crowd);
    if (latest.figure && is_lost) latest.figure = recognise(*picture, {&*latest.figure, 1}, crowd);
    if (latest.figure) trail_->extend(*latest.figure, time_s);
  }
  if (!latest.figure) {
    const bool is_due = time_s >= next_search_s_ || !picture;
    if (is_due) next_search_s_ = time_s + search_interval_s;
    if (is_due || since_s < fresh_loss_s) latest.figure = search(*latest.picture, crowd, is_due);
    if (latest.figure) trail_ = {latest.figure->region, time_s};
  }
  if (latest.figure) {
    const Look seen = look_of(*latest.figure, *latest.picture);
    const float weight = std::min(since_s, 0.2f) * ease(0.4f, 0.7f, latest.figure->score());
    blend_into(*look_, seen, weight * 1.5f);
    blend_into(usual_look_, seen, weight * 0.1f);
    trace_back(crowd);
  }

  const std::size_t kept = latest.figure || !picture ? 0 : std::min(held_.size(), most_held);
  std::vector<Followed> decided(held_.begin(), held_.end() - kept);
  held_.erase(held_.begin(), held_.end() - kept);
  return decided;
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
    if (spare_readings_ < 1) return;
    --spare_readings_;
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

/// Looks around the place of the loss, and if asked in all of the picture.
std::optional<Figure> Follower::search(const Picture& picture, const Crowd& crowd,
                                       bool everywhere) {
  std::vector<Region> tiles;
  const auto add_tiles = [&](int depth, float angle) {
    std::ranges::copy(tiles_of(picture.size(), depth, angle), std::back_inserter(tiles));
  };
  const auto find = [&](int most_tries) {
    const auto detections = detect_people(detector_, picture, std::exchange(tiles, {}));
    const std::vector<Figure> people = confirm_people(body_, picture, detections, most_tries);
    return look_ ? recognise(picture, people, crowd) : choose(picture, people);
  };
  if (trail_) {
    const Region last = trail_->predict(picture.time_s);
    tiles.push_back({last.centre, 1.5f * last.side, upright_});
  }
  if (!everywhere) return find(1);

  // A video may lie on its side with nothing to say so; until somebody is found, try every way up.
  const int turns = trail_ ? 1 : 4;
  for (int turn = 0; turn < turns; ++turn) add_tiles(0, upright_ + turn * pi / 2);
  add_tiles(1, upright_);
  add_tiles(2, upright_);
  std::optional<Figure> found = find(look_ ? 5 : 10);
  if (!found && !trail_) {
    const int round = search_count_++ % 4;
    for (int turn = 1; turn < turns; ++turn) add_tiles(1, turn * pi / 2);
    add_tiles(round == 0 ? 3 : 2, round * pi / 2);
    found = find(4);
  }
  if (found && !trail_) upright_ = std::round(found->region.angle / (pi / 2)) * (pi / 2);
  return found;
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
