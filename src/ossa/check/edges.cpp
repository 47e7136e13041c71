#include "ossa/check/each_check.h"
#include "ossa/check/edge_stretch.h"

namespace ossa::checks {
namespace {

class EdgeWatcher : public ClipWatcher {
 public:
  EdgeWatcher(const Subject& subject, const PlayedClip& played, std::span<const SkinEdge> edges)
      : subject_(subject), played_(played), edges_(edges), frames_(played.frames) {}

  void see(const PosedFrame& frame) override {
    Record& record = frames_[frame.index];
    record.damage = measure_edges(edges_, frame.points);
    if (record.damage.worst == none) return;
    const SkinEdge& edge = edges_[record.damage.worst];
    record.joint = subject_.rest.owners[edge.from];
    record.position = (frame.points[edge.from] + frame.points[edge.to]) / 2.0f;
  }

  ClipFindings judge() override {
    ClipFindings found{.samples = frames_.size() * edges_.size()};
    std::vector<float> growths;
    for (const Record& record : frames_) {
      found.series.push_back(100 * record.damage.bad_share);
      growths.push_back(subject_.percent_of_size(record.damage.worst_growth));
    }
    const Measure bad{"share", subject_.limits().bad_edges, "%", "rig",
                      "smooth the weights and spread the limbs' roll with `ossa mend`"};
    const int worst = peak_of(found.series);
    found.places.push_back(
        place(bad, worst, found.series[worst],
              fmt::format("{:.2f}% of edges are crushed or stretched", found.series[worst])));

    const Measure tear{"tear", subject_.limits().tear, "% of size", "rig",
                       "repaint the weights there, or remove far influences with `ossa mend`"};
    if (const int frame = peak_of(growths); tear.limit.judge(growths[frame]) != Status::pass) {
      found.places.push_back(place(tear, frame, growths[frame],
                                   fmt::format("an edge is drawn out by {:.0f} mm",
                                               1000 * frames_[frame].damage.worst_growth)));
    }
    return found;
  }

 private:
  struct Record {
    EdgeDamage damage;
    NodeIndex joint = none;
    std::optional<Vec3> position;
  };

  Place place(const Measure& measure, int frame, float value, std::string what) const {
    const Record& record = frames_[frame];
    return played_.on_frame(
        frame, measure.at(value, std::move(what), subject_.label(record.joint), record.position));
  }

  const Subject& subject_;
  const PlayedClip& played_;
  std::span<const SkinEdge> edges_;
  std::vector<Record> frames_;
};

}  // namespace

MotionCheck watch_edges(const Subject& subject) {
  if (subject.skinned_count == 0) return {unchecked("no mesh is skinned")};
  std::vector<SkinEdge> edges =
      find_skin_edges(subject.scene, subject.body ? &*subject.body : nullptr, subject.rest);
  if (edges.empty()) return {unchecked("the skin has no edges")};
  return {{.series_label = "Bad edges, %", .series_limit = subject.limits().bad_edges.fail},
          true,
          watchers<EdgeWatcher>(subject, std::move(edges))};
}

}  // namespace ossa::checks
