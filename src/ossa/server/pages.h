#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "ossa/server/http.h"
#include "ossa/server/json.h"

namespace ossa::server {

/// The pages that are open. Each is sent `{"state"}` at once and on every change. The newest is
/// also sent scripts' orders, `{"order", "verb", "with"}`, which it answers with `{"order"}` and
/// either `"result"` or `"error"`. A page deals with its messages in their order.
class Pages {
 public:
  /// Attends to one page until it closes.
  void converse(const Channel& page);

  /// `describe` is called in turn, so that an older state never follows a newer.
  void publish(const std::function<Json()>& describe);

  /// Waits for the result. Throws a Refusal if no page is open, or opens soon, and an Error with
  /// the page's own words.
  Json order(std::string_view verb, const Json& arguments);

 private:
  void take_answer(const std::string& text);

  std::mutex lock_;
  std::condition_variable changed_;
  std::string state_;
  std::vector<const Channel*> open_;
  std::map<int, Json> answers_;  ///< By order; null while it is awaited.
  int last_order_ = 0;
};

}  // namespace ossa::server
