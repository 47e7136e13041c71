#include "ossa/base/parallel.h"

#include <algorithm>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

namespace ossa {
namespace {

#ifdef __SANITIZE_THREAD__
/// ThreadSanitizer cannot see how the packaged TBB orders its tasks, and would report every one.
void spread(std::size_t count, const std::function<void(std::size_t)>& work) {
  const auto every_other = [&](std::size_t first) {
    for (std::size_t i = first; i < count; i += 2) work(i);
  };
  const std::jthread odd(every_other, 1);
  every_other(0);
}
#else
template <class Work>
void spread(std::size_t count, const Work& work) {
  tbb::parallel_for(std::size_t{0}, count, work);
}
#endif

}  // namespace

void set_thread_count(int count) {
  static std::unique_ptr<tbb::global_control> limit;
  limit.reset();
  if (count > 0) {
    limit =
        std::make_unique<tbb::global_control>(tbb::global_control::max_allowed_parallelism, count);
  }
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count == 1) return work(0);  // Spares a small job the start of the thread pool.
  std::mutex lock;
  std::exception_ptr failure;
  std::size_t failed_at = count;
  spread(count, [&](std::size_t i) {
    try {
      work(i);
    } catch (...) {
      const std::scoped_lock guard(lock);
      if (i < failed_at) failure = std::current_exception();
      failed_at = std::min(failed_at, i);
    }
  });
  if (failure) std::rethrow_exception(failure);
}

void parallel_blocks(std::size_t count, std::size_t block,
                     const std::function<void(std::size_t begin, std::size_t end)>& work) {
  parallel_for((count + block - 1) / block,
               [&](std::size_t i) { work(i * block, std::min(count, (i + 1) * block)); });
}

}  // namespace ossa
