#include "handles.h"

#include <mutex>
#include <shared_mutex>
#include <unordered_map>

namespace ossa::capi {
namespace {

struct Table {
  std::shared_mutex lock;
  std::unordered_map<const void*, std::shared_ptr<Object>> objects;
  std::uintptr_t last = 0;
};

/// Never destroyed: a host may free handles from its own static destructors.
Table& table() {
  static auto* const only = new Table;
  return *only;
}

}  // namespace

void* add_object(std::shared_ptr<Object> object) {
  const std::scoped_lock guard(table().lock);
  void* handle = reinterpret_cast<void*>(++table().last);  // NOLINT(*-no-int-to-ptr)
  table().objects.emplace(handle, std::move(object));
  return handle;
}

std::shared_ptr<Object> find_object(const void* handle) {
  const std::shared_lock guard(table().lock);
  const auto found = table().objects.find(handle);
  return found == table().objects.end() ? nullptr : found->second;
}

void remove_object(const void* handle) {
  const std::shared_ptr<Object> dies_unlocked = find_object(handle);
  const std::scoped_lock guard(table().lock);
  table().objects.erase(handle);
}

}  // namespace ossa::capi

size_t ossa_handle_count() {
  using ossa::capi::table;
  const std::shared_lock guard(table().lock);
  return table().objects.size();
}
