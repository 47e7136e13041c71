#pragma once

#include <memory>
#include <span>

#include "ossa/perform/cue.h"
#include "ossa/perform/repertoire.h"

namespace ossa::perform {

/// What a performer made of its last cue.
struct Decision {
  Intent intent = Intent::idle;   ///< What the body is to do: a gait whenever it travels.
  Intent playing = Intent::idle;  ///< Whose clip shows most; see Repertoire::clip_for.
  std::optional<Intent> overlay;  ///< A one-shot on the upper body, over a gait.
  float speed_m_s = 0;
  float walk_weight = 0;
  float run_weight = 0;
  std::array<bool, 2> planted{true, true};  ///< Left, right.
};

/// One body that is told where to be and what to do, and works out its pose.
///
/// It serves one thread at a time. Only construction allocates: `update` does not, and nor does
/// assigning one performer to another of the same repertoire, which is how a moment is kept.
class Performer {
 public:
  /// Stands idle at the origin. Without `ground`, the floor is level at the height of each cue.
  /// Performers with different seeds do not breathe in step.
  explicit Performer(std::shared_ptr<const Repertoire> repertoire, GroundHeight ground = {},
                     unsigned seed = 0);
  Performer(const Performer& other);
  Performer(Performer&& other) noexcept;
  Performer& operator=(const Performer& other);
  Performer& operator=(Performer&& other) noexcept;
  ~Performer();

  /// Moves on by `elapsed_s`, which may be zero. The first cue puts the body in its place without
  /// a step, and so does one that is too far away to have been run to. Negative time, a number that
  /// is not finite or an unknown expression is an Error, and changes nothing.
  void update(const Cue& cue, float elapsed_s);

  const Repertoire& repertoire() const;
  const Decision& decision() const;

  // The pose, for each node or morph of the repertoire's scene. The spans stay at one address for
  // the performer's life.

  std::span<const Transform> local() const;
  /// In the character's own space, where it stands over the origin and faces +Z.
  std::span<const Transform> model() const;
  std::span<const float> morph_weights() const;
  /// From the character's own space to the world.
  Transform placement() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ossa::perform
