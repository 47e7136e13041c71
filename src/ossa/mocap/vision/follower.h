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
  Follower(PoseModel body, const Wanted& wanted);

  /// Returns the pictures that are now decided, in order. While the performer is lost a few are
  /// held back, so that the track can be followed backwards from where they are found. After the
  /// last picture, give null.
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

  std::optional<Figure> step(const Picture& picture, const Trail& trail, const Crowd& crowd);
  std::optional<Figure> search(const Picture& picture, const Crowd& crowd, bool everywhere);
  std::optional<Figure> choose(const Picture& picture, std::span<const Figure> people);
  std::optional<Figure> recognise(const Picture& picture, std::span<const Figure> people,
                                  const Crowd& crowd) const;
  void trace_back(const Crowd& crowd);

  Network detector_;
  Network body_;
  std::optional<int> number_;
  Choice choice_;
  std::optional<Look> look_;  ///< Of the last second or so.
  Look usual_look_;           ///< Of the last ten or so.
  std::optional<Trail> trail_;
  float upright_ = 0;  ///< The angle at which the performer was first found.
  std::deque<Followed> held_;
  float next_search_s_ = -infinity;
  int search_count_ = 0;
  float spare_readings_ = 20;  ///< Second tries are rationed, to bound the time a video takes.
};

}  // namespace ossa::mocap
