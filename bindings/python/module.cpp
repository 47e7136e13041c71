#include <array>

#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>

#include "wrap.h"

namespace ossa::python {
namespace {

struct InputError : std::runtime_error {
  using runtime_error::runtime_error;
};

using Made = std::pair<Scene, std::string>;  ///< With its report.

/// `call` takes flags, a place for a scene and one for a report.
template <class Call>
Made make_scene(const Words& flags, const Call& call) {
  Made made;
  made.second = run_job(flags, [&](const char* const* list, char** report) {
    return call(list, &made.first.handle, report);
  });
  return made;
}

template <auto Stage>
Made apply(const Scene& scene, const Words& flags) {
  return make_scene(flags, [&](auto... rest) { return Stage(scene.handle, rest...); });
}

Made load(const std::string& path, const Words& flags) {
  return make_scene(
      flags, [name = c_string(path)](auto... rest) { return ossa_scene_load(name, rest...); });
}

Made decode(const nb::bytes& bytes, const std::string& path, const Words& flags) {
  return make_scene(
      flags, [data = bytes.data(), size = bytes.size(), name = c_string(path)](auto... rest) {
        return ossa_scene_decode(data, size, name, rest...);
      });
}

std::string save(const Scene& scene, const std::string& path, const Words& flags) {
  return run_job(flags, [&, name = c_string(path)](auto... rest) {
    return ossa_scene_save(scene.handle, name, rest...);
  });
}

std::string check_scene(const Scene& scene, const Words& flags) {
  return run_job(flags, [&](auto... rest) { return ossa_scene_check(scene.handle, rest...); });
}

Made retarget(const Scene& scene, const Scene& motion, const Words& flags) {
  return make_scene(flags, [&](auto... rest) {
    return ossa_scene_retarget(scene.handle, motion.handle, rest...);
  });
}

Made set_shape(const Scene& scene, const std::vector<std::pair<std::string, float>>& shape,
               const Words& flags) {
  std::vector<ossa_morph_weight> weights;
  weights.reserve(shape.size());
  for (const auto& [morph, weight] : shape) weights.push_back({c_string(morph), weight});
  return make_scene(flags, [&](auto... rest) {
    return ossa_scene_set_shape(scene.handle, weights.data(), weights.size(), rest...);
  });
}

Made set_sockets(const Scene& scene,
                 const std::vector<std::pair<std::string, std::array<float, 3>>>& places) {
  std::vector<ossa_socket_pin> pins;
  pins.reserve(places.size());
  for (const auto& [name, at] : places) pins.push_back({c_string(name), {at[0], at[1], at[2]}});
  return make_scene({}, [&](const char* const*, auto... results) {
    return ossa_scene_set_sockets(scene.handle, pins.data(), pins.size(), results...);
  });
}

std::string program() {
  char* path = nullptr;
  check(ossa_program_path(&path));
  return std::unique_ptr<char, void (*)(char*)>(path, ossa_string_free).get();
}

}  // namespace

void check(ossa_status status) {
  const char* message = ossa_last_error();
  switch (status) {
    case OSSA_OK:
    case OSSA_CHECK_FAILED:  // The report says so.
      return;
    case OSSA_ERROR_INPUT:
      throw InputError(message);
    case OSSA_ERROR_ARGUMENT:
      throw nb::value_error(message);
    case OSSA_ERROR_INDEX:
      throw nb::index_error(message);
    case OSSA_ERROR_NAME:
      throw nb::key_error(message);
    case OSSA_ERROR_MEMORY:
      throw std::bad_alloc();
    default:
      throw std::runtime_error(message);
  }
}

const char* c_string(const std::string& text) {
  if (text.find('\0') != std::string::npos) throw nb::value_error("embedded null character");
  return text.c_str();
}

std::vector<const char*> c_strings(const Words& words) {
  std::vector<const char*> list(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) list[i] = c_string(words[i]);
  return list;
}

nb::ndarray<nb::numpy, float> new_floats(std::initializer_list<std::size_t> shape) {
  std::size_t count = 1;
  for (const std::size_t length : shape) count *= length;
  auto* data = new float[count];
  return {data, shape,
          nb::capsule(data, [](void* it) noexcept { delete[] static_cast<float*>(it); })};
}

}  // namespace ossa::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace ossa::python;
  nb::set_leak_warnings(false);  // A scene that is still in use at exit is no fault.
  const nb::exception<InputError> error(module, "Error");
  error.attr("__module__") = "ossa";
  error.attr("__doc__") = "A bad file or flag. The message names the place, cause and remedy.";

  module.def("version", ossa_version);
  module.def("handle_count", ossa_handle_count);
  module.def("set_thread_count", [](int count) { check(ossa_set_thread_count(count)); });
  module.def("program", program);
  module.def("run", [](const Words& arguments) { return run_job(arguments, ossa_run); });

  nb::class_<Scene> scene(module, "Scene");
  module.def("load", load).def("decode", decode);
  scene.def("save", save)
      .def("check", check_scene)
      .def("retarget", retarget)
      .def("rig", apply<ossa_scene_rig>)
      .def("mend", apply<ossa_scene_mend>)
      .def("dress", apply<ossa_scene_dress>)
      .def("set_shape", set_shape)
      .def("set_sockets", set_sockets);
  bind_reading(scene);
  bind_playing(module, scene);
  bind_performing(module);
}
