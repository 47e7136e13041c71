#pragma once

#include "ossa/mocap/vision/detector.h"
#include "ossa/mocap/vision/look.h"

namespace ossa::mocap {

/// Keeps `people` in order from left to right, with the better of two readings of one person.
void add_person(std::vector<Figure>& people, const Figure& figure);

/// The detections that the body model bears out, each person once, from left to right. Those that
/// are of `known` are passed over. Only the likeliest `most_tries` are read.
std::vector<Figure> confirm_people(Network& body, const Picture& picture,
                                   std::span<const Detection> detections, int most_tries,
                                   const Figure* known = nullptr);

/// How much of the picture somebody fills, discounted towards its sides and where they are unclear.
float prominence_of(const Figure& figure, const Picture& picture);

/// Somebody other than the person who is followed.
struct Bystander {
  Look look;
  Region region;         ///< Where they were last seen.
  float prominence = 0;  ///< Summed over the counts.
  /// Whether they were ever seen at the same time as the performer, and so cannot be them.
  bool is_distinct = false;
};

/// Who else is in the video, from a count taken now and then.
struct Crowd {
  std::vector<Bystander> bystanders;
  float performer_prominence = 0;

  /// `performer` is null if they were not found in this picture.
  void count(const Picture& picture, const Figure* performer, std::span<const Figure> others);
  /// The least `difference` from a distinct bystander; infinite if there is none.
  float difference_from(const Look& look) const;
  /// Whether a distinct bystander was last seen just there, looking like that.
  bool stands_at(const Region& region, const Look& look) const;
  /// Somebody who, over the whole video, was far more prominent than the performer.
  const Bystander* rival() const;
};

}  // namespace ossa::mocap
