#pragma once

#include <deque>
#include <memory>

#include "ossa/mocap/vision/models.h"
#include "ossa/mocap/vision/people.h"

namespace ossa::mocap {

/// A picture, and the performer if they were found in it.
struct Followed {
  std::shared_ptr<const Picture> picture;
  std::optional<Figure> figure;
};

/// Whom to follow. With neither, it is the most prominent of the first people to be seen.
struct Wanted {
  std::optional<int> number;  ///< From 1, left to right, in the first picture that has so many.
  std::optional<Look> look;
};

/// How the performer was picked.
struct Choice {
  float time_s = 0;
  int number = 0;  ///< From 1, left to right; 0 while nobody has been picked.
  int people = 0;  ///< In that picture; until then, the most that any picture had.
};

/// Keeps to one person from picture to picture, and looks for them again when they are lost.
class Follower {
 public:
  /// `readings_per_s` bounds the time that a video takes. While the performer is calm and clearly
  /// seen, every other picture is passed over, which saves readings for quick or doubtful moves.
  Follower(PoseModel body, float readings_per_s, const Wanted& wanted);

  /// Returns the pictures that are now decided, in order, without those that were passed over.
  /// While the performer is lost a few are held back, so that the track can be followed backwards
  /// from where they are found. After the last picture, give null.
  std::vector<Followed> add(const std::shared_ptr<const Picture>& picture, const Crowd& crowd);

  const Choice& choice() const { return choice_; }

 private:
  /// A track's latest end, in whichever direction it runs.
  struct Trail {
    Region region;
    float time_s = 0;
    Vec2 velocity{0};  ///< Pixels a second.
    float spin = 0;    ///< Radians a second.
    bool mirrored = false;

    Region predict(float at_s) const;
    void extend(const Figure& figure, float at_s);
  };

  float spare_readings() const;
  bool passes_over(const Picture& picture) const;
  void decide_latest(const Crowd& crowd, bool is_last);
  std::optional<Figure> second_opinion(const Picture& picture, const Figure& doubtful);
  std::vector<Figure> find_people(const Picture& picture, std::span<const Region> tiles,
                                  int most_tries);
  std::optional<Figure> first_search(const Picture& picture, const Crowd& crowd);
  std::optional<Figure> step(const Picture& picture, const Trail& trail, const Crowd& crowd);
  std::optional<Figure> search(const Picture& picture, const Crowd& crowd, bool everywhere);
  std::optional<Figure> choose(const Picture& picture, std::span<const Figure> people);
  std::optional<Figure> recognise(const Picture& picture, std::span<const Figure> people,
                                  const Crowd& crowd) const;
  void trace_back(const Crowd& crowd);

  Network detector_;
  Network body_;
  Network scout_;  ///< The lighter body model, for sifting detections.
  std::optional<int> number_;
  Choice choice_;
  std::optional<Look> look_;  ///< Of the last second or so.
  Look usual_look_;           ///< Of the last ten or so.
  std::optional<Trail> trail_;
  float upright_ = 0;  ///< The angle at which the performer was first found.
  std::deque<Followed> held_;
  float next_search_s_ = -infinity;
  int search_count_ = 0;
  float readings_per_s_;
  float allowance_ = 20;  ///< Readings since the start, spent or not.
  float decided_s_ = 0;   ///< The time of the latest picture that was not passed over.
  std::optional<Figure> last_figure_;
  bool is_calm_ = false;
  std::shared_ptr<const Picture> passed_over_;  ///< The latest picture, if it was.
};

}  // namespace ossa::mocap
