#include "ossa/perform/performer.h"

#include "ossa/perform/live/aim.h"
#include "ossa/perform/live/graph.h"
#include "ossa/perform/live/legs.h"
#include "ossa/runtime/drive.h"

namespace ossa::perform {
namespace {

constexpr float longest_step_s = 0.034f;  ///< Longer frames are cut up, so that no step is missed.
constexpr float longest_frame_s = 10;

void require_valid(const Repertoire& repertoire, const Cue& cue, float elapsed_s) {
  if (!(elapsed_s >= 0 && elapsed_s < infinity)) {
    fail("a performer cannot move on by {} s; give zero or more", elapsed_s);
  }
  // One sum is finite only if every number in it is.
  Vec3 sum = cue.position + cue.heading_rad.value_or(0) + cue.face.blink + openness(cue.face.mouth);
  for (const std::optional<Vec3>& point : {cue.look_at, cue.point_at, cue.hands[0], cue.hands[1]}) {
    sum += point.value_or(Vec3(0));
  }
  for (const Placement& ahead : cue.trajectory) sum += ahead.position + ahead.heading_rad;
  for (const auto& [expression, weight] : cue.face.expressions) {
    sum += weight;
    if (expression < none || expression >= std::ssize(repertoire.face.expressions)) {
      fail("the character has no expression {}", expression);
    }
  }
  if (!std::isfinite(dot(sum, sum))) fail("the cue holds a number that is not finite");
  if (cue.beat && std::ranges::count(all_intents, *cue.beat) == 0) fail("there is no such intent");
}

}  // namespace

struct Performer::State {
  State(std::shared_ptr<const Repertoire> character, GroundHeight height, unsigned seed)
      : repertoire(std::move(character)),
        ground(height ? std::make_shared<const GroundHeight>(std::move(height)) : nullptr),
        graph(glm::fract(seed * std::numbers::phi) * clips().move(Intent::idle).duration_s),
        legs(body()),
        posture(clips().move(Intent::idle).frames.front()),
        pose(body().plan),
        rolls_rad(body().segments.size()),
        local(body().still),
        model(local.size()),
        morphs(body().still_morphs) {}

  const Rehearsed& clips() const { return *repertoire->rehearsed; }
  const Body& body() const { return clips().body; }

  bool is_out_of_reach(Vec3 position, float elapsed_s) const {
    constexpr float leap_mm = 1000, fastest_mm_s = 25'000;
    const float mm = std::max(body().mm, 0.001f);
    return length(horizontal(position - travel.placement().position)) >
           (leap_mm + fastest_mm_s * elapsed_s) * mm;
  }

  /// Standing clips, then the gaits, then one-shots.
  void blend_clips(const Going& going, bool is_placed) {
    const auto [gait, run] = going.weights;
    graph.pose_loops(clips(), posture);
    stance.feet = posture.feet;
    graph.add_one_shots(clips(), 1 - gait, stance);
    if (is_placed) stepper.reset(going);
    stepper.update(going);
    const auto add_gait = [&](Intent intent, const Gait& steps, float weight) {
      if (weight > 0 && repertoire->clip_for(intent).source < ClipSource::idle) {
        mix_in(clips().move(intent), steps.time_at(stepper.cycles()), weight, 1, posture);
      }
    };
    if (run < 1) add_gait(Intent::walk, clips().walk, gait);
    add_gait(Intent::run, clips().run, run);
    graph.add_one_shots(clips(), 1 - gait, posture);
    for (std::size_t j = 0; j < pose.turns.size(); ++j) pose.turns[j] = normalize(posture.turns[j]);
    pose.pelvis = posture.pelvis;
  }

  void step(const Cue& cue, float elapsed_s, bool is_placed = false) {
    static const GroundHeight level_floor;
    const Profile& profile = repertoire->profile;
    travel.update(cue.position, cue.heading_rad, elapsed_s);
    graph.update(clips(), cue, travel.is_travelling(), profile.fade_s, elapsed_s);
    const Going going{clips(),     profile,        ground ? *ground : level_floor,
                      travel,      cue.trajectory, gait_weights(profile, travel.pace_m_s()),
                      stance.feet, elapsed_s};
    blend_clips(going, is_placed);

    aim.look(body(), cue.look_at ? cue.look_at : cue.point_at, placement(), elapsed_s, pose);
    legs.solve(going, stepper, pose);
    const Transform placed = placement();
    aim.point(body(), clips().move(Intent::point).leading_arm, graph.pointing(clips()),
              cue.point_at, placed, elapsed_s, pose);
    for (const Side side : both_sides) {
      aim.reach_for(body(), side, cue.hands[static_cast<int>(side)], placed, elapsed_s, pose);
    }
    decide(going.weights);
  }

  /// Stands the body at the cue, with no step taken.
  void place(const Cue& cue) {
    constexpr int rounds = 3;  // In which heels and shins, which follow each other, settle.
    travel.reset({cue.position, cue.heading_rad.value_or(travel.placement().heading_rad)});
    legs.reset();
    for (int i = 0; i < rounds; ++i) step(cue, 0, true);
  }

  void decide(GaitWeights weights) {
    const Intent gait = weights.run > 0.5f ? Intent::run : Intent::walk;
    const std::optional<Intent> shot = graph.one_shot(clips());
    const bool travels = travel.is_travelling();
    decision = {.intent = travels ? gait : graph.wanted(),
                .playing = travels ? gait : shot.value_or(graph.loop()),
                .overlay = travels ? shot : std::nullopt,
                .speed_m_s = travel.speed_m_s(),
                .walk_weight = weights.gait * (1 - weights.run),
                .run_weight = weights.run,
                .planted = {stepper.footing(Side::left).is_planted,
                            stepper.footing(Side::right).is_planted}};
  }

  /// From turns to nodes, and then all that follows from the finished pose.
  void finish(const FaceState& face) {
    const Body& it = body();
    finish_pose(it.plan, pose);
    write_pose(it.plan, pose, local);
    std::ranges::copy(it.still_morphs, morphs.begin());
    for (std::size_t i = 0; i < it.extra_nodes.size(); ++i) {
      local[it.extra_nodes[i]] = posture.extras[i];
    }
    for (std::size_t i = 0; i < it.extra_morphs.size(); ++i) {
      morphs[it.extra_morphs[i]] = posture.morphs[i];
    }
    apply_face(repertoire->face, face, local, morphs);
    for (std::size_t j = 0; j < pose.world.size(); ++j)
      model[it.plan.joints[j].node] = pose.world[j];
    for (const NodeIndex n : it.unplanned) {
      model[n] = it.parents[n] == none ? local[n] : model[it.parents[n]] * local[n];
    }
    for (std::size_t i = 0; i < it.segments.size(); ++i) {
      const SegmentTurn turn = read_turn(it.segments[i], model, rolls_rad[i]);
      rolls_rad[i] = turn.roll_rad;
      drive_followers(it.segments[i], turn, local, model);
    }
    for (const auto& [morph, driver] : it.correctives) {
      morphs[morph] = corrective_weight(driver, it.parents[driver.node], model);
    }
  }

  Transform placement() const {
    const auto& [position, heading_rad] = travel.placement();
    return {{position.x, legs.level_m(), position.z}, turn_about(axis_y, heading_rad)};
  }

  std::shared_ptr<const Repertoire> repertoire;
  std::shared_ptr<const GroundHeight> ground;  ///< Shared, as copying a function may allocate.
  bool has_had_cue = false;
  Travel travel;
  StateGraph graph;
  Stepper stepper;
  Legs legs;
  Aim aim;
  Posture posture;
  Posture stance;  ///< Only the feet, as the standing clips and one-shots have them.
  PlanPose pose;
  std::vector<float> rolls_rad;

  Decision decision;
  Pose local;
  Pose model;
  std::vector<float> morphs;
};

Performer::Performer(std::shared_ptr<const Repertoire> repertoire, GroundHeight ground,
                     unsigned seed) {
  if (!repertoire) fail("a performer needs a repertoire");
  state_ = std::make_unique<State>(std::move(repertoire), std::move(ground), seed);
  update({}, 0);
  state_->has_had_cue = false;
}

Performer::Performer(const Performer& other) : state_(std::make_unique<State>(*other.state_)) {}
Performer::Performer(Performer&& other) noexcept = default;
Performer& Performer::operator=(Performer&& other) noexcept = default;
Performer::~Performer() = default;

Performer& Performer::operator=(const Performer& other) {
  if (this == &other) return *this;
  if (!state_) return *this = Performer(other);
  *state_ = *other.state_;
  return *this;
}

void Performer::update(const Cue& cue, float elapsed_s) {
  State& state = *state_;
  require_valid(*state.repertoire, cue, elapsed_s);
  elapsed_s = std::min(elapsed_s, longest_frame_s);
  const bool is_placed =
      !std::exchange(state.has_had_cue, true) || state.is_out_of_reach(cue.position, elapsed_s);
  if (is_placed) state.place(cue);
  const Placement from = state.travel.placement();
  const int steps = std::max<int>(1, std::ceil(elapsed_s / longest_step_s));
  for (int i = 1; i < steps; ++i) {
    const float share = static_cast<float>(i) / steps;
    Cue part = cue;
    part.position = glm::mix(from.position, cue.position, share);
    part.trajectory = {};
    if (cue.heading_rad) {
      part.heading_rad =
          glm::mix(from.heading_rad, unwrap(*cue.heading_rad, from.heading_rad), share);
    }
    state.step(part, elapsed_s / steps);
  }
  state.step(cue, elapsed_s / steps);
  state.finish(cue.face);
}

const Repertoire& Performer::repertoire() const { return *state_->repertoire; }
const Decision& Performer::decision() const { return state_->decision; }
std::span<const Transform> Performer::local() const { return state_->local; }
std::span<const Transform> Performer::model() const { return state_->model; }
std::span<const float> Performer::morph_weights() const { return state_->morphs; }
Transform Performer::placement() const { return state_->placement(); }

}  // namespace ossa::perform
