#include "ossa/gear/fix/rehearse.h"

#include "ossa/gear/checks/finding.h"

namespace ossa::clipping {
namespace {

/// The draft is added as a difference, which keeps what correctives and dual quaternions did.
void put_on_draft(std::span<const Mat4> moves, Draft stored, Draft draft, std::span<Vec3> points) {
  for (std::size_t v = 0; v < points.size(); ++v) {
    if (stored.positions[v] == draft.positions[v] && stored.weights[v] == draft.weights[v])
      continue;
    points[v] += carried(moves, draft.weights[v], draft.positions[v]) -
                 carried(moves, stored.weights[v], stored.positions[v]);
  }
}

}  // namespace

Rehearsal rehearse(const Outfit& outfit, const Survey& survey, Draft stored, Draft draft,
                   float margin_m, const DemandOf& demand_of) {
  const int item = survey.overlaps.front().outer;
  std::vector<Mat4> from_standing = survey.body.standing_world;
  for (Mat4& matrix : from_standing) matrix = inverse(matrix);

  std::vector<Rehearsal> frames(survey.hard_frames.size());
  play(outfit, survey.body, survey.hard_frames, [&](Moment& moment, std::size_t f) {
    std::vector<Mat4> moves = from_standing;
    for (std::size_t n = 0; n < moves.size(); ++n) moves[n] = moment.world()[n] * moves[n];
    put_on_draft(moves, stored, draft, moment.points(item));
    for (std::size_t o = 0; o < survey.overlaps.size(); ++o) {
      const Overlap& overlap = survey.overlaps[o];
      const std::vector<Sighting> sightings = look(moment, overlap, item);
      frames[f].score += square(find_pokes(moment, overlap, sightings).percent);
      for (std::size_t i = 0; i < sightings.size(); ++i) {
        const auto& [seen, normal, cloth] = sightings[i];
        const bool is_near =
            seen == Seen::covered && !cloth.front && cloth.t < margin_m && survey.troubled[o][i];
        if (seen != Seen::through && !is_near) continue;
        auto demand =
            demand_of({outfit.layers[item].mesh.triangles[cloth.triangle], corner_shares(cloth),
                       normal, margin_m - cloth.t, survey.hard_frames[f].clip == none,
                       &outfit.layers[overlap.inner].weights[overlap.under[i].vertex], moves});
        if (demand) frames[f].demands.push_back(std::move(*demand));
      }
    }
  });

  Rehearsal all;
  for (Rehearsal& frame : frames) {
    all.score += frame.score;
    std::ranges::move(frame.demands, std::back_inserter(all.demands));
  }
  return all;
}

}  // namespace ossa::clipping
