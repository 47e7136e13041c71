#include "ossa/perform/repertoire.h"

#include "ossa/base/parallel.h"
#include "ossa/base/text.h"
#include "ossa/body/mannequin.h"
#include "ossa/humanoid/find.h"
#include "ossa/motion/procedural.h"
#include "ossa/motion/travel.h"
#include "ossa/perform/live/rehearsed.h"

namespace ossa::perform {
namespace {

/// A clip that could be played for an intent.
struct Candidate {
  ClipSource source;
  const Clip* clip;  ///< Null for a procedural one, which is made only if it comes to that.
  const Rig* rig;

  bool is_own() const { return source <= ClipSource::name; }
};

Rig rig_of(const Scene& scene) {
  HumanoidSearch search = find_humanoid(scene);
  if (!search.humanoid) fail("the library has no humanoid: {}", search.problem);
  return measure_rig(scene, *std::move(search.humanoid));
}

const Rig& mannequin_rig() {
  static const Scene scene = make_mannequin();
  static const Rig rig = rig_of(scene);
  return rig;
}

Humanoid with_chains(const Scene& scene, Humanoid body, const Profile& profile) {
  RoleMap roles = body.roles;
  for (const Limb& limb : all_limbs) {
    const std::vector<std::string>& chain = profile.chains[limb.index()];
    if (chain.empty()) continue;
    if (chain.size() != 3) fail("an IK chain has three joints, not {}", join(chain));
    for (int i = 0; const Role role : {limb.upper, limb.lower, limb.end}) {
      roles[role] = find_node(scene, chain[i]);
      if (roles[role] == none) fail("IK chain: the character has no joint \"{}\"", chain[i]);
      ++i;
    }
  }
  if (roles == body.roles) return body;
  return with_context("IK chain", [&] { return complete_humanoid(scene, roles); });
}

void require_sensible(const Profile& profile) {
  if (!(profile.walk_m_s > 0 && profile.run_m_s > profile.walk_m_s)) {
    fail("the walk's speed, {} m/s, must be above zero and below the run's, {} m/s",
         profile.walk_m_s, profile.run_m_s);
  }
  if (!(profile.fade_s > 0)) fail("a fade must take some time, not {} s", profile.fade_s);
}

const Clip* mapped_clip(const Scene& scene, Intent intent, const std::string& name) {
  const auto found = std::ranges::find(scene.clips, name, &Clip::name);
  if (found != scene.clips.end()) return &*found;
  std::vector<std::string> names(scene.clips.size());
  std::ranges::transform(scene.clips, names.begin(), &Clip::name);
  fail("the clip map gives \"{}\" for {}, and the character has no such clip; it has {}", name,
       intent_name(intent), names.empty() ? "none at all" : join(names));
}

/// A file with one clip besides its idle is most often an exporter's sample, whatever it is called.
const Clip* named_clip(const Scene& scene, Intent intent) {
  const Clip* best = nullptr;
  int others = 0;
  for (const Clip& clip : scene.clips) {
    if (clip.channels.empty()) continue;
    const std::optional<Intent> own = intent_of_clip(clip.name);
    others += own != Intent::idle;
    if (own != intent) continue;
    if (best == nullptr || match_name(clip.name)->rank < match_name(best->name)->rank) best = &clip;
  }
  return others >= 2 ? best : nullptr;
}

float coverage(const Humanoid& source, const Humanoid& target) {
  float shared = 0, all = 0;
  for (const Role role : all_roles) {
    all += target.has(role);
    shared += target.has(role) && source.has(role);
  }
  return shared / all;
}

/// Clips stand anywhere near the origin, and would not fade into each other.
void centre(Move& move, bool is_gait) {
  Vec3 middle = (move.frames[0].feet[0].base + move.frames[0].feet[1].base) / 2.0f;
  if (is_gait) {
    middle = Vec3(0);
    for (const Posture& frame : move.frames) middle += horizontal(frame.pelvis);
    middle /= move.frames.size();
  }
  for (Posture& frame : move.frames) {
    frame.pelvis -= middle;
    for (FootPose& foot : frame.feet) foot.base -= middle;
  }
}

/// A drawn gait's pelvis may bounce in one frame. Both knees would take that as a kick, since the
/// steps here never fall on quite the same frames.
void round_bounces(Move& loop) {
  const std::size_t count = loop.frames.size() - 1;
  std::vector<float> heights(count);
  for (std::size_t f = 0; f < count; ++f) heights[f] = loop.frames[f].pelvis.y;
  for (std::size_t f = 0; f <= count; ++f) {
    loop.frames[f].pelvis.y =
        (heights[(f + count - 1) % count] + 2 * heights[f % count] + heights[(f + 1) % count]) / 4;
  }
}

/// Steps are planted anew under the artist's pelvis, so the legs must have room there.
void require_above_floor(const Move& gait, const Rig& rig) {
  const auto is_low = [&](const Posture& it) { return it.pelvis.y < rig.leg_m / 4; };
  if (std::ranges::any_of(gait.frames, is_low)) fail("its hips are at or below the floor");
}

class Rehearsal {
 public:
  Rehearsal(Repertoire& repertoire, const ClipLibrary* library)
      : repertoire_(repertoire), character_(measure_rig(repertoire.scene, repertoire.body)) {
    if (library != nullptr) library_rig_ = rig_of(library->scene);
    std::vector<const Clip*> own;
    for (const Intent intent : all_intents) {
      for (const Candidate& it : candidates_[index(intent)] = list_candidates(intent, library)) {
        if (it.is_own()) own.push_back(it.clip);
      }
    }
    const Gait plain = plain_gait(character_.rig.mm());
    result_ = std::make_shared<Rehearsed>(Rehearsed{Body(character_, own), {}, plain, plain});
  }

  std::shared_ptr<const Rehearsed> run(Warnings& warnings) && {
    std::array<Warnings, intent_count> said;
    parallel_for(intent_count, [&](std::size_t i) { choose(all_intents[i], said[i]); });
    for (const Intent intent : all_intents) {
      std::ranges::copy(said[index(intent)], std::back_inserter(warnings));
      Move& move = result_->moves[index(intent)];
      if (move.frames.empty()) fall_back(intent);
      if (!is_loop(intent)) study_one_shot(result_->body, move);
    }
    return std::move(result_);
  }

 private:
  static int index(Intent intent) { return static_cast<int>(intent); }

  std::vector<Candidate> list_candidates(Intent intent, const ClipLibrary* library) const {
    const Scene& scene = repertoire_.scene;
    if (const std::string& name = repertoire_.profile.clips[index(intent)]; !name.empty()) {
      return {{ClipSource::map, mapped_clip(scene, intent, name), &character_.rig}};
    }
    std::vector<Candidate> list;
    if (const Clip* clip = named_clip(scene, intent)) {
      list.push_back({ClipSource::name, clip, &character_.rig});
    }
    if (const LibraryClip* found = library != nullptr ? find_clip(*library, intent) : nullptr) {
      list.push_back({ClipSource::library, &library->scene.clips[found->clip], &library_rig_});
    }
    if (repertoire_.profile.procedural) {
      list.push_back({ClipSource::procedural, nullptr, &mannequin_rig()});
    }
    return list;
  }

  void choose(Intent intent, Warnings& warnings) {
    for (const Candidate& candidate : candidates_[index(intent)]) {
      const Clip clip =
          candidate.clip != nullptr ? *candidate.clip : *procedural_clip(intent_name(intent));
      try {
        take(intent, candidate, clip);
        return;
      } catch (const Error& error) {
        const std::string message = fmt::format("clip \"{}\" cannot be played for {}: {}",
                                                clip.name, intent_name(intent), error.what());
        if (candidate.source == ClipSource::map) fail("{}", message);
        warnings.push_back(message);
      }
    }
  }

  /// The character's own clips are retargeted too, which closes their loops. Its gaits keep the
  /// artist's pelvis, since each of their steps will be planted anew.
  void take(Intent intent, const Candidate& candidate, const Clip& clip) {
    RetargetReport report;
    const Clip placed = retarget(ossa::Performer(*candidate.rig), clip, character_,
                                 {.root_space = RootSpace::in_place,
                                  .contacts = !(candidate.is_own() && is_gait(intent)),
                                  .loop = is_loop(intent)},
                                 report);
    const Body& body = result_->body;
    Move move = record_move(repertoire_.scene, body, placed, candidate.is_own() ? &clip : nullptr);
    centre(move, is_gait(intent));
    ChosenClip chosen{clip.name, candidate.source, coverage(candidate.rig->body, repertoire_.body),
                      move.duration_s};
    if (is_gait(intent)) {
      Gait& gait = intent == Intent::walk ? result_->walk : result_->run;
      require_above_floor(move, character_.rig);
      round_bounces(move);
      gait = study_gait(move, body.mm);
      chosen.speed_m_s = gait.shape.stride_m / gait.shape.cycle_s;
    }
    repertoire_.clips[index(intent)] = std::move(chosen);
    result_->moves[index(intent)] = std::move(move);
  }

  void fall_back(Intent intent) {
    Move& move = result_->moves[index(intent)];
    if (intent == Intent::idle) {
      move = record_move(repertoire_.scene, result_->body, Clip(), nullptr);
      centre(move, false);
      return;
    }
    move = result_->move(Intent::idle);
    ChosenClip& chosen = repertoire_.clips[index(intent)] = repertoire_.clip_for(Intent::idle);
    if (chosen.source != ClipSource::rest) chosen.source = ClipSource::idle;
  }

  Repertoire& repertoire_;
  Character character_;
  Rig library_rig_;
  std::array<std::vector<Candidate>, intent_count> candidates_;
  std::shared_ptr<Rehearsed> result_;
};

}  // namespace

std::shared_ptr<const Repertoire> make_repertoire(Scene scene, Humanoid body, Profile profile,
                                                  const ClipLibrary* library, Warnings& warnings) {
  require_sensible(profile);
  body = with_chains(scene, std::move(body), profile);
  release_skin_from_root(scene, body);
  Face face = bind_face(scene, body, profile.face, warnings);
  const auto repertoire = std::make_shared<Repertoire>(
      Repertoire{std::move(scene), std::move(body), std::move(profile), std::move(face)});
  repertoire->rehearsed = Rehearsal(*repertoire, library).run(warnings);
  return repertoire;
}

}  // namespace ossa::perform
