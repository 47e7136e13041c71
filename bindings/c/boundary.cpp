#include "boundary.h"

#include <atomic>
#include <new>

#include "ossa/base/process.h"
#include "ossa/base/text.h"
#include "ossa/base/version.h"

namespace ossa::capi {
namespace {

thread_local std::string last_error;
std::atomic<int> threads_a_call = 0;

}  // namespace

void set_last_error(std::string_view message) noexcept {
  last_error.clear();
  try {
    if (!message.empty()) last_error = valid_utf8(message);
  } catch (const std::bad_alloc&) {
    last_error = "out of memory";  // Short enough to need none.
  }
}

ossa_status report_exception() noexcept {
  const auto report = [](ossa_status status, std::string_view message) {
    set_last_error(message);
    return status;
  };
  try {
    throw;
  } catch (const Refusal& refusal) {
    return report(refusal.status, refusal.what());
  } catch (const Error& error) {
    return report(OSSA_ERROR_INPUT, error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    return report(OSSA_ERROR_INPUT, error.what());
  } catch (const std::bad_alloc&) {
    return report(OSSA_ERROR_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return report(OSSA_ERROR_INTERNAL, error.what());
  } catch (...) {
    return report(OSSA_ERROR_INTERNAL, "an unknown exception");
  }
}

char* new_string(std::string_view text) {
  char* copy = new char[text.size() + 1]{};
  std::ranges::copy(text, copy);
  return copy;
}

int thread_count() { return threads_a_call; }

}  // namespace ossa::capi

using namespace ossa;
using namespace ossa::capi;

const char* ossa_version() { return literal(version()); }

int32_t ossa_abi_version() { return OSSA_ABI_VERSION; }

const char* ossa_last_error() { return last_error.c_str(); }

void ossa_string_free(char* text) { delete[] text; }

ossa_status ossa_set_thread_count(int32_t count) {
  return guarded([&] {
    if (count < 0) refuse(OSSA_ERROR_ARGUMENT, "count is {}; give 0 or more", count);
    threads_a_call = count;
  });
}

ossa_status ossa_program_path(char** out_path) {
  return guarded([&] {
    char*& path = output(out_path, "out_path");
    path = new_string(to_string(program_beside_this("ossa")));
  });
}
