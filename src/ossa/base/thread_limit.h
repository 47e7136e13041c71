#pragma once

#include <functional>

namespace ossa {

/// Runs `work` on the calling thread, and limits the parallel work inside it to `count` threads in
/// all; 0 means one a core. Unlike `set_thread_count`, it leaves the rest of the process alone.
void with_thread_limit(int count, const std::function<void()>& work);

}  // namespace ossa
