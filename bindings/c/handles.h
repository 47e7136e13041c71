#pragma once

#include <memory>

#include "boundary.h"

// A handle is a serial number, not an address, and is never given out twice. So one that was freed
// is refused, and a call keeps its object alive even if another thread frees the handle meanwhile.

namespace ossa::capi {

/// A type that derives from this names its C type `Handle`, and has a `noun` for messages.
struct Object {
  virtual ~Object() = default;
};

void* add_object(std::shared_ptr<Object> object);
/// Null if the handle is not live.
std::shared_ptr<Object> find_object(const void* handle);
void remove_object(const void* handle);

template <class T, class... Args>
typename T::Handle* new_handle(Args&&... args) {
  return static_cast<typename T::Handle*>(
      add_object(std::make_shared<T>(std::forward<Args>(args)...)));
}

template <class T>
std::shared_ptr<T> object_of(const typename T::Handle* handle, std::string_view name = T::noun) {
  std::shared_ptr<T> object = std::dynamic_pointer_cast<T>(find_object(required(handle, name)));
  if (!object) refuse(OSSA_ERROR_HANDLE, "{} was freed, or is not an ossa_{}", name, T::noun);
  return object;
}

template <class T>
ossa_status free_handle(typename T::Handle* handle) noexcept {
  return guarded([&] {
    if (handle != nullptr && object_of<T>(handle)) remove_object(handle);
  });
}

}  // namespace ossa::capi
