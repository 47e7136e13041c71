#pragma once

#include <cmath>
#include <span>
#include <string>
#include <string_view>

#include <ossa.h>

#include "ossa/base/error.h"
#include "ossa/base/math.h"

// What every C function does at the edge: check its arguments, and turn exceptions into a status.

namespace ossa::capi {

/// A caller's mistake, as opposed to a bad file.
class Refusal : public std::runtime_error {
 public:
  Refusal(ossa_status why, const std::string& message) : runtime_error(message), status(why) {}

  ossa_status status;
};

template <class... Args>
[[noreturn]] void refuse(ossa_status status, fmt::format_string<Args...> message, Args&&... args) {
  throw Refusal(status, fmt::format(message, std::forward<Args>(args)...));
}

void set_last_error(std::string_view message) noexcept;
/// For a catch block: keeps the message of what was caught, and gives its status.
ossa_status report_exception() noexcept;

/// Runs the body of a C function, which returns a status or nothing.
template <class Body>
ossa_status guarded(const Body& body) noexcept {
  set_last_error("");
  try {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return OSSA_OK;
    } else {
      return body();
    }
  } catch (...) {
    return report_exception();
  }
}

template <class T>
T* required(T* pointer, std::string_view name) {
  if (pointer == nullptr) refuse(OSSA_ERROR_ARGUMENT, "{} is NULL", name);
  return pointer;
}

/// A result, emptied at once so that it is never stale after an error.
template <class T>
T& output(T* pointer, std::string_view name = "out") {
  return *required(pointer, name) = T{};
}

inline float finite_number(float value, std::string_view name) {
  if (!std::isfinite(value)) refuse(OSSA_ERROR_ARGUMENT, "{} is {}", name, value);
  return value;
}

inline Vec3 finite_point(const float* xyz, std::string_view name) {
  return {finite_number(required(xyz, name)[0], name), finite_number(xyz[1], name),
          finite_number(xyz[2], name)};
}

inline void require_index(std::int32_t index, std::size_t count, std::string_view noun) {
  if (index < 0 || static_cast<std::size_t>(index) >= count) {
    refuse(OSSA_ERROR_INDEX, "there is no {} {}; the count is {}", noun, index, count);
  }
}

template <class List>
const auto& item(const List& list, std::int32_t index, std::string_view noun) {
  require_index(index, list.size(), noun);
  return list[index];
}

/// A caller's array of `count` items as our type of the same layout. It must have `needed`.
template <class Ours, class Theirs>
std::span<Ours> array_of(Theirs* items, std::size_t count, std::size_t needed,
                         std::string_view name) {
  if (count != needed) {
    refuse(OSSA_ERROR_ARGUMENT, "{} has {} items, but the scene needs {}", name, count, needed);
  }
  return {reinterpret_cast<Ours*>(count == 0 ? items : required(items, name)), count};
}

/// Our array as the C type of the same layout; NULL if it is empty.
template <class Theirs, class List>
const Theirs* data_of(const List& list) {
  return list.empty() ? nullptr : reinterpret_cast<const Theirs*>(list.data());
}

static_assert(sizeof(Vec3) == 3 * sizeof(float) && sizeof(Mat4) == sizeof(ossa_matrix));
static_assert(alignof(Mat4) == alignof(float) && alignof(Transform) == alignof(float));
static_assert(sizeof(Transform) == sizeof(ossa_transform) && offsetof(Quat, w) == 12);

/// For a view of a whole string literal, which ends with a zero and lasts for ever.
inline const char* literal(std::string_view text) { return text.data(); }

/// A copy for `ossa_string_free`.
char* new_string(std::string_view text);

/// As `ossa_set_thread_count` left it.
int thread_count();

}  // namespace ossa::capi
