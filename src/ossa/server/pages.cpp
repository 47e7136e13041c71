#include "ossa/server/pages.h"

namespace ossa::server {
namespace {

constexpr std::chrono::seconds wait_for_page{5};
constexpr std::chrono::seconds wait_for_answer{120};

}  // namespace

void Pages::converse(const Channel& page) {
  {
    const std::scoped_lock lock(lock_);
    page.send(state_);
    open_.push_back(&page);
    changed_.notify_all();
  }
  while (const std::optional<std::string> text = page.next()) {
    try {
      take_answer(*text);
    } catch (const Error&) {
      break;  // Whatever sent that is not our page.
    }
  }
  const std::scoped_lock lock(lock_);
  std::erase(open_, &page);
  changed_.notify_all();
}

void Pages::take_answer(const std::string& text) {
  Json answer = Json::parse(text);
  const std::scoped_lock lock(lock_);
  const auto awaited = answers_.find(answer.get("order", 0));
  if (awaited != answers_.end()) awaited->second = std::move(answer);
  changed_.notify_all();
}

void Pages::publish(const std::function<Json()>& describe) {
  const std::scoped_lock lock(lock_);
  state_ = object({{"state", describe()}}).dump();
  for (const Channel* page : open_) page->send(state_);
}

Json Pages::order(std::string_view verb, const Json& arguments) {
  std::unique_lock lock(lock_);
  if (!changed_.wait_for(lock, wait_for_page, [&] { return !open_.empty(); })) {
    throw Refusal(unavailable,
                  "no page is open; open the workbench in a browser, which may be headless");
  }
  const Channel* page = open_.back();
  const int id = ++last_order_;
  const Json& awaited = answers_[id];
  page->send(object({{"order", id}, {"verb", verb}, {"with", arguments}}).dump());
  changed_.wait_for(lock, wait_for_answer,
                    [&] { return awaited || std::ranges::count(open_, page) == 0; });
  Json answer = std::move(answers_.extract(id).mapped());
  if (!answer) throw Refusal(unavailable, "the page closed, or did not answer");
  if (answer["error"]) fail("{}", answer.text("error"));
  return answer.take("result");
}

}  // namespace ossa::server
