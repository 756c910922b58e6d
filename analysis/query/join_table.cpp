#include "analysis/query/join_table.hpp"

#include <numeric>

namespace jfr::query {

void JoinTable::add(const Datum& key, Period period, std::span<const Member> values, Context& context) {
  const std::size_t number = keys_.add_local(key, context);
  if (number == local_keys_.size()) local_keys_.push_back(Context::hold(key, arena_));
  const std::span<Datum> copies = arena_.array<Datum>(width_);
  std::ranges::transform(values, copies.begin(),
                         [&](const Member& member) { return Context::hold(member.value, arena_); });
  entries_.push_back({period, copies.data(), number});
}

void JoinTable::merge(JoinTable& part, Context& context) {
  std::vector<std::size_t> numbers(part.local_keys_.size());
  std::ranges::transform(part.local_keys_, numbers.begin(), [&](const Datum& key) { return keys_.add(key, context); });
  for (Entry& entry : part.entries_) {
    entry.key = numbers[entry.key];
    for (Datum& value : std::span(entry.values, width_)) {
      if (!value.is_scalar()) value = context.detach(value, arena_);
    }
  }
  parts_.push_back(std::move(part.entries_));
  adopted_.push_back(std::move(part.arena_));
}

void JoinTable::sort() {
  first_of_key_.assign(keys_.size() + 1, 0);
  for (const auto& part : parts_) {
    for (const Entry& entry : part) ++first_of_key_[entry.key + 1];
  }
  std::partial_sum(first_of_key_.begin(), first_of_key_.end(), first_of_key_.begin());
  entries_.resize(first_of_key_.back());
  std::vector<std::size_t> next = first_of_key_;
  for (const auto& part : std::exchange(parts_, {})) {
    for (const Entry& entry : part) entries_[next[entry.key]++] = entry;
  }
  const auto start = [](const Entry& entry) { return entry.period.start; };
  for (std::size_t key = 0; key < keys_.size(); ++key) {
    const std::span<Entry> same(entries_.data() + first_of_key_[key], entries_.data() + first_of_key_[key + 1]);
    if (!std::ranges::is_sorted(same, {}, start)) std::ranges::stable_sort(same, {}, start);
    for (std::size_t at = 1; at < same.size(); ++at)
      same[at].period.end = std::max(same[at].period.end, same[at - 1].period.end);
  }
}

const Datum* JoinTable::find(const Datum& key, Period period, Context& context) const {
  const std::optional<std::size_t> number = keys_.find(key, context);
  if (!number) return nullptr;
  const Entry* last = entries_.data() + first_of_key_[*number + 1];
  const Entry* found = std::partition_point(entries_.data() + first_of_key_[*number], last,
                                            [&](const Entry& entry) { return entry.period.end <= period.start; });
  return found != last && found->period.start < period.end ? found->values : nullptr;
}

}  // namespace jfr::query
