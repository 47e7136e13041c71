#include "ossa/base/thread_limit.h"

#include <oneapi/tbb/task_arena.h>

namespace ossa {

void with_thread_limit(int count, const std::function<void()>& work) {
  if (count == 0 || count >= tbb::this_task_arena::max_concurrency()) return work();
  tbb::task_arena(count).execute(work);
}

}  // namespace ossa
