#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include "wrap.h"

namespace ossa::python {
namespace {

using Repertoire = Owner<ossa_repertoire, ossa_repertoire_free>;
using Performer = Owner<ossa_performer, ossa_performer_free>;
using Voice = Owner<ossa_voice, ossa_voice_free>;
using Point = std::array<float, 3>;

/// The Python function that gives the ground's height, for the length of one update. A performer
/// does not keep it, so that the garbage collector sees every reference to it.
class Ground {
 public:
  explicit Ground(nb::handle height) : height_(height), outer_(std::exchange(current, this)) {}
  Ground(const Ground&) = delete;
  ~Ground() { current = outer_; }

  /// An exception cannot cross the C API. It waits here while a NaN makes the update fail.
  static float height_at(void* /*user*/, float x, float z) noexcept {
    const nb::gil_scoped_acquire held;
    try {
      return static_cast<float>(static_cast<double>(nb::float_(current->height_(x, z))));
    } catch (...) {
      current->raised_ = std::current_exception();
      return NAN;
    }
  }

  void raise_if_failed() const {
    if (raised_) std::rethrow_exception(raised_);
  }

 private:
  static inline thread_local Ground* current = nullptr;
  nb::handle height_;
  Ground* outer_;
  std::exception_ptr raised_;
};

std::pair<Repertoire, std::string> new_repertoire(const Scene& character, const Words& flags) {
  std::pair<Repertoire, std::string> made;
  made.second = run_job(flags, [&](const char* const* list, char** report) {
    return ossa_repertoire_create(character.handle, list, &made.first.handle, report);
  });
  return made;
}

Scene copy_scene(const Repertoire& repertoire) {
  Scene scene;
  check(ossa_repertoire_copy_scene(repertoire.handle, &scene.handle));
  return scene;
}

nb::tuple chosen_clip(const Repertoire& repertoire, int intent) {
  ossa_chosen_clip it;
  check(ossa_repertoire_get_clip(repertoire.handle, intent, &it));
  return nb::make_tuple(it.name, it.source, it.coverage, it.duration_s, it.speed_m_s);
}

int find_expression(const Repertoire& repertoire, const std::string& name) {
  int32_t index = 0;
  check(ossa_repertoire_find_expression(repertoire.handle, c_string(name), &index));
  return index;
}

Performer new_performer(const Repertoire& repertoire, nb::handle height, uint32_t seed) {
  Performer performer;
  const Ground ground(height);
  const ossa_status status =
      ossa_performer_create(repertoire.handle, height.is_none() ? nullptr : Ground::height_at,
                            nullptr, seed, &performer.handle);
  ground.raise_if_failed();
  check(status);
  return performer;
}

/// A cue, with what it points to. `fields` has the names of `ossa_cue`.
class Cue {
 public:
  explicit Cue(const nb::dict& fields) {
    read(fields, "heading_rad", heading_);
    read(fields, "trajectory", trajectory_);
    read(fields, "beat", cue.beat);
    read(fields, "take", cue.take);
    read(fields, "speaking", cue.speaking);
    read(fields, "listening", cue.listening);
    read(fields, "blink", cue.blink);
    read_floats(fields, "position", cue.position);
    read_floats(fields, "mouth", cue.mouth);
    cue.heading_rad = heading_ ? &*heading_ : nullptr;
    cue.trajectory = reinterpret_cast<const ossa_placement*>(trajectory_.data());
    cue.trajectory_count = trajectory_.size();
    cue.look_at = read_point(fields, "look_at", points_[0]);
    cue.point_at = read_point(fields, "point_at", points_[1]);
    cue.hands[0] = read_point(fields, "left_hand", points_[2]);
    cue.hands[1] = read_point(fields, "right_hand", points_[3]);
    std::array<std::pair<int32_t, float>, 2> shown;
    read(fields, "expressions", shown);
    for (std::size_t i = 0; i < shown.size(); ++i) {
      cue.expressions[i] = {shown[i].first, shown[i].second};
    }
  }
  Cue(const Cue&) = delete;

  ossa_cue cue{};

 private:
  template <class Value>
  static void read(const nb::dict& fields, const char* key, Value& value) {
    if (nb::try_cast(fields[key], value)) return;
    throw nb::type_error((key + std::string(" is of the wrong type or length")).c_str());
  }

  template <std::size_t Count>
  static void read_floats(const nb::dict& fields, const char* key, float (&values)[Count]) {
    std::array<float, Count> given{};
    read(fields, key, given);
    std::ranges::copy(given, values);
  }

  static const float* read_point(const nb::dict& fields, const char* key,
                                 std::optional<Point>& point) {
    read(fields, key, point);
    return point ? point->data() : nullptr;
  }

  std::optional<float> heading_;
  std::vector<std::array<float, 4>> trajectory_;
  std::array<std::optional<Point>, 4> points_;
};

nb::object update(Performer& performer, const nb::dict& told, float elapsed_s, nb::handle height) {
  const Cue cue(told);
  const Ground ground(height);
  ossa_decision it;
  check_without_gil([&] {
    const ossa_status status = ossa_performer_update(performer.handle, &cue.cue, elapsed_s);
    ground.raise_if_failed();
    return status == OSSA_OK ? ossa_performer_get_decision(performer.handle, &it) : status;
  });
  return fields("intent"_a = +it.intent, "playing"_a = +it.playing, "overlay"_a = +it.overlay,
                "speed_m_s"_a = it.speed_m_s, "walk_weight"_a = it.walk_weight,
                "run_weight"_a = it.run_weight,
                "planted"_a = nb::make_tuple(it.planted[0] != 0, it.planted[1] != 0),
                "position"_a = to_tuple(it.placement.translation),
                "rotation"_a = to_tuple(it.placement.rotation));
}

nb::tuple pose(const Performer& performer, std::size_t nodes, std::size_t morphs) {
  const auto local = new_floats({nodes, 10});
  const auto world = new_floats({nodes, 4, 4});
  const auto weights = new_floats({morphs});
  // Another thread's update may hold the performer, and be waiting for the GIL.
  check_without_gil([&] {
    return ossa_performer_get_pose(
        performer.handle, reinterpret_cast<ossa_transform*>(local.data()),
        reinterpret_cast<ossa_matrix*>(world.data()), nodes, weights.data(), morphs);
  });
  return nb::make_tuple(local, world, weights);
}

Voice load_voice(const std::string& path) {
  Voice voice;
  check_without_gil([&, name = c_string(path)] { return ossa_voice_load(name, &voice.handle); });
  return voice;
}

nb::object mouth(const Voice& voice, float time_s) {
  float weights[5];
  check(ossa_voice_get_mouth(voice.handle, time_s, weights));
  return to_tuple(weights);
}

int find_intent(const std::string& name) {
  ossa_intent intent = OSSA_INTENT_NONE;
  check(ossa_find_intent(c_string(name), &intent));
  return intent;
}

float blink(uint64_t seed, double time_s) {
  float closed = 0;
  check(ossa_get_blink(seed, time_s, &closed));
  return closed;
}

}  // namespace

void bind_performing(nb::module_& module) {
  nb::class_<Repertoire>(module, "Repertoire")
      .def("scene", copy_scene)
      .def("clip", chosen_clip)
      .def("find_expression", find_expression)
      .def("performer", new_performer, "height"_a.none(), "seed"_a);
  nb::class_<Performer>(module, "Performer")
      .def("update", update, "cue"_a, "elapsed_s"_a, "height"_a.none())
      .def("pose", pose);
  nb::class_<Voice>(module, "Voice").def("mouth", mouth);
  module.def("repertoire", new_repertoire)
      .def("load_voice", load_voice)
      .def("find_intent", find_intent)
      .def("blink", blink);
}

}  // namespace ossa::python
