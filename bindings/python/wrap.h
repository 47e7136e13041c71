#pragma once

#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <ossa.h>

// `ossa._core` is the C API with Python's errors, ownership and arrays. What makes it pleasant to
// use is written in Python, in the package around it.

namespace ossa::python {

namespace nb = nanobind;
using nb::literals::operator""_a;

/// Raises the exception that goes with an error. Needs the GIL.
void check(ossa_status status);

/// Makes a C call with the GIL released.
template <class Call>
void check_without_gil(const Call& call) {
  ossa_status status = OSSA_OK;
  {
    const nb::gil_scoped_release released;
    status = call();
  }
  check(status);
}

/// A Python object that owns one handle.
template <class Handle, ossa_status (*Free)(Handle*)>
struct Owner {
  Owner() = default;
  Owner(Owner&& other) noexcept : handle(std::exchange(other.handle, nullptr)) {}
  ~Owner() { Free(handle); }

  Handle* handle = nullptr;
};

using Scene = Owner<ossa_scene, ossa_scene_free>;
using Words = std::vector<std::string>;

/// Refuses text that C would take to end early.
const char* c_string(const std::string& text);

/// A list that ends with NULL. It points into `words`.
std::vector<const char*> c_strings(const Words& words);

/// Makes a call that takes flags and gives a report, with the GIL released. Returns the report.
template <class Call>
std::string run_job(const Words& flags, const Call& call) {
  const std::vector<const char*> list = c_strings(flags);
  char* report = nullptr;
  check_without_gil([&] { return call(list.data(), &report); });
  return std::unique_ptr<char, void (*)(char*)>(report, ossa_string_free).get();
}

/// An argument; -1 is any length.
template <nb::ssize_t... Shape>
using Floats = nb::ndarray<const float, nb::shape<Shape...>, nb::c_contig, nb::device::cpu>;

/// A new NumPy array, whose memory is not yet set.
nb::ndarray<nb::numpy, float> new_floats(std::initializer_list<std::size_t> shape);

/// A C struct as a dict, for a dataclass's keyword arguments: `fields("name"_a = it.name)`.
template <class... Keywords>
nb::object fields(Keywords&&... keywords) {
  return nb::handle(reinterpret_cast<PyObject*>(&PyDict_Type))(std::forward<Keywords>(keywords)...);
}

template <std::size_t Count>
nb::object to_tuple(const float (&values)[Count]) {
  return nb::tuple(nb::cast(std::vector<float>(values, values + Count)));
}

void bind_reading(nb::class_<Scene>& scene);
void bind_playing(nb::module_& module, nb::class_<Scene>& scene);
void bind_performing(nb::module_& module);

}  // namespace ossa::python
