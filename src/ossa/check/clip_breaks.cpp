#include "ossa/base/text.h"
#include "ossa/check/clip_faults.h"

namespace ossa::checks {
namespace {

/// A blow may double its speed from one frame to the next. Only what goes beyond that is a pop.
constexpr float speed_up = 2;
/// A pop that was keyed at this rate is spread over several frames of a faster clip.
constexpr float game_frame_s = 1.0f / 30;

float gap(Quat a, Quat b) { return degrees(angle_between(a, b)); }
float gap(Vec3 a, Vec3 b) { return distance(a, b); }

/// Raises each frame's `changes` to how much further the value has come in `stride` frames than two
/// such steps on each side explain: in one step that stays, or in one that the next takes back.
template <class Value>
void find_sudden_changes(std::span<const Value> values, int stride, std::span<float> changes) {
  const int count = static_cast<int>(values.size());
  if (count <= 3 * stride) return;
  std::vector<float> steps(count);
  for (int f = stride; f < count; ++f) steps[f] = gap(values[f - stride], values[f]);
  for (int f = stride; f < count; ++f) {
    const auto step = [&](int ahead) {
      const int to = f + ahead * stride;
      return to >= 0 && to < count ? steps[to] : 0;
    };
    const float before = std::max(step(-2), step(-1));
    changes[f] = std::max(changes[f], step(0) - speed_up * std::max({before, step(1), step(2)}));
    const float out_and_back = std::min(step(0), step(1));
    if (out_and_back > 0 && gap(values[f - stride], values[f + stride]) < out_and_back) {
      changes[f] =
          std::max(changes[f], out_and_back - speed_up * std::max({before, step(2), step(3)}));
    }
  }
}

template <class Value>
std::vector<float> sudden_changes(const TrackedClip& clip, const std::vector<Value>& values) {
  std::vector<float> changes(values.size());
  const auto find = [&](int stride) {
    find_sudden_changes(std::span(values).subspan(clip.first), stride,
                        std::span(changes).subspan(clip.first));
  };
  find(1);
  if (const int stride = clip.played.frames_in(game_frame_s); stride > 1) find(stride);
  return changes;
}

/// Such a channel holds each key, and jumps by design.
bool is_stepped(const Clip& clip, NodeIndex node, Property property) {
  return std::ranges::any_of(clip.channels, [&](const NodeChannel& it) {
    return it.node == node && it.property == property &&
           it.curve.interpolation == Interpolation::step;
  });
}

struct Worst {
  float value = -1;
  NodeIndex node = none;
  int frame = 0;

  void take(float other, NodeIndex at, int when) {
    if (other > value) *this = {other, at, when};
  }
};

void find_pops(const TrackedClip& clip, ClipFindings& found) {
  constexpr std::string_view remedy = "delete or smooth the keys there";
  const Measure pop{"pop", clip.subject.limits().pop, "degrees", "clip", remedy};
  const Measure jump{"jump", clip.subject.limits().jump, "mm", "clip", remedy};
  found.series.assign(clip.played.frames, 0);
  Worst turned, moved;
  for (const JointTrack& track : clip.tracks) {
    const std::vector<float> turns = sudden_changes(clip, track.rotations);
    const std::vector<float> moves = sudden_changes(clip, track.offsets);
    for (int f = 0; f < clip.played.frames; ++f) {
      found.series[f] = std::max(found.series[f], turns[f]);
      turned.take(turns[f], track.node, f);
      moved.take(moves[f] / clip.subject.mm, track.node, f);
    }
  }
  const auto add = [&](const Measure& measure, const Worst& worst, Property property) {
    const std::string what =
        fmt::format("{} {}s by {:.0f} {} in one frame", clip.subject.label(worst.node),
                    measure.kind, worst.value, measure.unit);
    const Place place = clip.place(measure, worst.value, what, worst.node, worst.frame);
    const bool by_design = is_stepped(clip.played.clip, worst.node, property);
    found.places.push_back(by_design ? only_warning(place) : place);
  };
  add(pop, turned, Property::rotation);
  if (jump.limit.judge(moved.value) != Status::pass) add(jump, moved, Property::translation);
}

/// Few formats have a flag for it, so libraries say it in the name, and engines read it there.
bool is_loop(const Clip& clip) {
  const std::string name = lower_case(clip.name);
  return clip.loop || name.starts_with("loop") || name.ends_with("loop") || name.ends_with("cycle");
}

/// Some tools leave out a loop's last frame, so a gap of one step is no seam.
template <class Value>
float seam_of(const std::vector<Value>& values) {
  const std::size_t last = values.size() - 1;
  const float step = std::min(gap(values[0], values[1]), gap(values[last - 1], values[last]));
  return std::max(0.0f, gap(values[last], values[0]) - 1.5f * step);
}

/// A loop may walk round a bend, so what carries the body is judged without its heading.
std::vector<Quat> tilts_of(const TrackedClip& clip, const JointTrack& track) {
  const Subject& subject = clip.subject;
  const NodeIndex parent = subject.scene.nodes[track.node].parent;
  const Vec3 up = parent == none ? axis_y : conjugate(subject.rest.world[parent].rotation) * axis_y;
  const Vec3 first_up = conjugate(track.rotations.front()) * up;
  std::vector<Quat> tilts = track.rotations;
  for (Quat& tilt : tilts) tilt = turn_between(first_up, conjugate(tilt) * up);
  return tilts;
}

void find_loop_seam(const TrackedClip& clip, ClipFindings& found) {
  constexpr std::string_view remedy = "close the loop with `ossa make --loop`";
  const Measure seam{"loop_seam", clip.subject.limits().loop_seam, "degrees", "clip", remedy};
  const Measure drop{"loop_drop", clip.subject.limits().jump, "mm", "clip", remedy};
  const int last = clip.played.frames - 1;
  if (last < 2 || !is_loop(clip.played.clip)) return;
  Worst worst;
  for (const JointTrack& track : clip.tracks) {
    worst.take(seam_of(track.travels ? tilts_of(clip, track) : track.rotations), track.node, last);
  }
  if (seam.limit.judge(worst.value) != Status::pass) {
    const std::string what = fmt::format("{} ends the loop {:.0f} degrees from its start",
                                         clip.subject.label(worst.node), worst.value);
    found.places.push_back(clip.place(seam, worst.value, what, worst.node, last));
  }
  std::vector<Vec3> heights = clip.centres;
  for (Vec3& point : heights) point *= axis_y;
  if (const float mm = seam_of(heights) / clip.subject.mm; drop.limit.judge(mm) != Status::pass) {
    const std::string what = fmt::format("the loop ends {:.0f} mm from its starting height", mm);
    const Place place = clip.place(drop, mm, what, centre_joint(clip.subject), last);
    found.places.push_back(clip.played.clip.loop ? place : only_warning(place));  // It may climb.
  }
}

}  // namespace

void find_breaks(const TrackedClip& clip, ClipFindings& found) {
  find_pops(clip, found);
  find_loop_seam(clip, found);
}

}  // namespace ossa::checks
