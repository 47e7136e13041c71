#include "ossa/corpus/planning/splits.h"

#include <map>
#include <numeric>

#include "ossa/base/parse.h"
#include "ossa/base/split.h"
#include "ossa/corpus/random.h"

namespace ossa::corpus {
namespace {

/// Clips that go to one split together.
struct Group {
  std::vector<Id> sources;
  std::size_t poses = 0;
};

std::vector<Group> groups_of(const Plan& plan, std::span<const ClipPoses> clips, bool whole_files) {
  const auto belong_together = [&](const ClipPoses& a, const ClipPoses& b) {
    const SourceRow& one = plan.sources[a.source];
    const SourceRow& other = plan.sources[b.source];
    const bool may_differ = !whole_files && one.path == other.path;
    const bool is_cut = (!a.cut_from.empty() && a.cut_from == other.sha256) ||
                        (!b.cut_from.empty() && b.cut_from == one.sha256);
    return (one.sha256 == other.sha256 && !may_differ) || is_cut || is_same_take(a, b);
  };
  std::vector<Id> leaders(plan.sources.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  for (std::size_t b = 0; b < clips.size(); ++b) {
    for (std::size_t a = 0; a < b; ++a) {
      const Id kept = leaders[clips[a].source], merged = leaders[clips[b].source];
      if (kept != merged && belong_together(clips[a], clips[b]))
        std::ranges::replace(leaders, merged, kept);
    }
  }
  std::map<Id, Group> by_leader;
  for (const ClipPoses& clip : clips)
    by_leader[leaders[clip.source]].sources.push_back(clip.source);
  for (const PoseRow& pose : plan.poses) ++by_leader[leaders[pose.source]].poses;
  std::vector<Group> groups;
  for (auto& [leader, group] : by_leader) {
    if (group.poses > 0) groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace

SplitShares parse_split_shares(std::string_view text) {
  const std::vector<std::string_view> items = split_list(text);
  SplitShares shares{};
  if (items.size() != shares.size())
    fail("give the shares of train, validation and test: 80,10,10");
  for (std::size_t s = 0; s < shares.size(); ++s) shares[s] = parse_number(items[s], 0, 100);
  if (shares[0] == 0) fail("train must have a share");
  const float sum = shares[0] + shares[1] + shares[2];
  for (float& share : shares) share /= sum;
  return shares;
}

Split split_of(std::size_t id, const SplitShares& shares) {
  // Steps of 37 visit each hundredth once, and spread out from the start.
  const float at = (id * 37 % 100 + 0.5f) / 100;
  return at < shares[0] ? Split::train : at < 1 - shares[2] ? Split::validation : Split::test;
}

bool split_poses(Plan& plan, std::span<const ClipPoses> clips, const SplitShares& shares) {
  std::size_t empty = shares.size() - std::ranges::count(shares, 0.0f);
  std::vector<Group> groups = groups_of(plan, clips, true);
  if (groups.size() < empty) groups = groups_of(plan, clips, false);
  if (groups.size() < empty) return false;

  std::ranges::sort(groups, {}, [&](const Group& group) {
    return Random(plan.seed(), "split", group.sources.front()).bits();
  });
  std::iter_swap(groups.begin(), std::ranges::max_element(groups, {}, &Group::poses));

  // Each goes to the split that is furthest behind, as seats do under Sainte-Laguë's rule.
  std::array<std::size_t, split_names.size()> held{};
  std::vector<Split> splits(plan.sources.size());
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const auto fullness = [&](int split) {
      const bool is_closed = shares[split] == 0 || (groups.size() - g == empty && held[split] > 0);
      return is_closed ? infinity : (held[split] + groups[g].poses / 2.0f) / shares[split];
    };
    const int split = std::ranges::min({0, 1, 2}, {}, fullness);
    if (held[split] == 0) --empty;
    held[split] += groups[g].poses;
    for (const Id source : groups[g].sources) splits[source] = static_cast<Split>(split);
  }
  for (PoseRow& pose : plan.poses) pose.split = splits[pose.source];
  return true;
}

}  // namespace ossa::corpus
