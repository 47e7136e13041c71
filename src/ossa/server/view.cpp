#include "ossa/server/view.h"

#include <atomic>
#include <thread>

#include "ossa/base/file_state.h"
#include "ossa/pipeline/capture/ledger.h"
#include "ossa/server/browser.h"
#include "ossa/server/ledgers.h"
#include "ossa/server/page.h"
#include "ossa/server/routes.h"

namespace ossa::server {
namespace {

constexpr std::chrono::milliseconds between_looks{200};

Edits first_edits(const ViewJob& job) {
  Edits edits;
  if (!job.map.empty()) {
    edits.map = with_context(to_string(job.map), [&] { return read_file(job.map); });
  }
  if (!job.hints.empty()) {
    edits.rig = true;
    edits.hints =
        with_context(to_string(job.hints), [&] { return parse_hints(read_file(job.hints)); });
  }
  if (!edits.map.empty() && pins_joints(edits.hints)) {
    fail("--map names joints of the skeleton that --hints replaces; give one of them");
  }
  return edits;
}

void open_inputs(const ViewJob& job, Workbench& workbench, Warnings& warnings) {
  Edits edits = first_edits(job);
  for (const std::string& input : job.inputs) {
    if (const std::optional<Path> ledger = ledger_named(input)) {
      read_ledger(*ledger);
      workbench.ledgers.push_back(*ledger);
      continue;
    }
    const BenchEntry entry =
        workbench.bench.entry(workbench.bench.open(input, std::exchange(edits, {})));
    std::ranges::copy(entry.figure->warnings, std::back_inserter(warnings));
  }
}

void watch_files(Workbench& workbench, const std::atomic<bool>& is_serving) {
  FileTimes ledgers_seen(workbench.ledgers.size());
  for (; is_serving; std::this_thread::sleep_for(between_looks)) {
    FileTimes now(workbench.ledgers.size());
    std::ranges::transform(workbench.ledgers, now.begin(), change_time);
    const bool has_new_rows = now != std::exchange(ledgers_seen, now);
    if (workbench.bench.reload_changed() || has_new_rows) publish_state(workbench);
  }
}

void serve(HttpServer& http, Workbench& workbench) {
  const Handlers handlers{[&](const Request& request) { return answer(workbench, request); },
                          [&](const Channel& page) { workbench.pages.converse(page); },
                          page_policy()};
  publish_state(workbench);
  std::atomic<bool> is_serving = true;
  std::thread watcher([&] { watch_files(workbench, is_serving); });
  http.serve(handlers);
  is_serving = false;
  watcher.join();
  fail("port {} stopped taking connections", http.guard().port);
}

}  // namespace

View prepare_view(const ViewJob& job, Warnings& warnings) {
  if (page_archive().empty()) {
    fail("this build has no workbench, since npm was missing; `./x build` makes one that has");
  }
  const auto workbench =
      std::make_shared<Workbench>(job.read, std::uint64_t(job.max_upload_mib) << 20);
  open_inputs(job, *workbench, warnings);
  const auto http = std::make_shared<HttpServer>(job.port, workbench->max_upload_bytes);
  const Guard& guard = http->guard();
  const std::string url = fmt::format("http://127.0.0.1:{}/{}/", guard.port, guard.token);
  return {url, guard.token, guard.port, [=, open = job.open_browser] {
            if (open) open_in_browser(url);
            serve(*http, *workbench);
          }};
}

}  // namespace ossa::server
