#include "filters/text/literal_set.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace jfr::filters {
namespace {

constexpr std::size_t full_window = 8;
// Literals from a small alphabet, such as binary numbers, have too few distinct windows of eight bytes.
constexpr std::size_t widest_window = 32;
// Below this many literals, one pass by their rarest three bytes is faster than a second pass for the long ones.
constexpr std::ptrdiff_t few_literals = 400;

struct TierPlan {
  std::size_t shortest;
  std::size_t longest;
  GramFilter::Shape shape;
};

// Wherever a full window lies, one of its first four grams starts at a multiple of four.
std::vector<TierPlan> tier_plans(const std::vector<LiteralSet::Literal>& literals) {
  const auto is_short = [](const auto& literal) {
    return literal.text.size() >= 3 && literal.text.size() < full_window;
  };
  const bool one_pass = literals.size() <= GramFilter::Groups::count ||
                        (std::ssize(literals) < few_literals && std::ranges::any_of(literals, is_short));
  std::vector<TierPlan> plans{
      {1, 1, {.width = 1}}, {2, 2, {.width = 2}}, {3, one_pass ? SIZE_MAX : full_window - 1, {.width = 3}}};
  if (!one_pass) plans.push_back({full_window, SIZE_MAX, {.width = 4, .stride = 4}});
  return plans;
}

// `age-secret` is better sought by `ge-` than by the `age` that is in every `page` and `message`.
std::uint32_t rarest_window(std::string_view literal, std::size_t size) {
  constexpr std::string_view most_common_first = "etaoinsr/. lcdmpuhgf";
  std::size_t best = 0;
  std::size_t best_rarity = 0;
  for (std::size_t at = 0; at + size <= literal.size(); ++at) {
    std::size_t rarity = 0;
    for (const char c : literal.substr(at, size))
      rarity += std::min(most_common_first.find(absl::ascii_tolower(c)), most_common_first.size());
    if (rarity > best_rarity) best = at, best_rarity = rarity;
  }
  return static_cast<std::uint32_t>(best);
}

}  // namespace

class LiteralSet::Search {
 public:
  Search(const LiteralSet& set, std::string_view text, std::vector<Match>& matches)
      : set_(set), text_(text), matches_(matches) {}

  void run(const Tier& tier, bool padded) {
    std::size_t at = 0;
    for (; padded && at < text_.size(); at += GramFilter::max_block)
      run_block(tier, text_.data() + at, at, std::min(GramFilter::max_block, text_.size() - at));
    while (!padded && text_.size() - at > 2 * GramFilter::overread) {
      const std::size_t size = std::min(GramFilter::max_block, (text_.size() - at - GramFilter::overread) & ~31UL);
      run_block(tier, text_.data() + at, at, size);
      at += size;
    }
    if (at >= text_.size()) return;
    std::array<char, 3 * GramFilter::overread> tail;
    std::memcpy(tail.data(), text_.data() + at, text_.size() - at);
    std::memset(tail.data() + (text_.size() - at), 0, GramFilter::overread);
    run_block(tier, tail.data(), at, text_.size() - at);
  }

 private:
  void run_block(const Tier& tier, const char* block, std::size_t start, std::size_t size) {
    std::array<std::uint16_t, GramFilter::max_block> offsets;
    const std::size_t count = tier.filter.find(block, size, offsets.data());
    for (std::size_t hit = 0; hit < count; ++hit) {
      const std::size_t gram = start + offsets[hit];
      for (unsigned starts = tier.filter.starts_before(block + offsets[hit]); starts != 0; starts &= starts - 1) {
        const std::size_t before = std::countr_zero(starts);
        for (std::uint64_t sizes = tier.window_sizes; sizes != 0 && before <= gram; sizes &= sizes - 1)
          look_up(gram - before, std::countr_zero(sizes));
      }
    }
  }

  void look_up(std::size_t window, std::size_t window_size) {
    if (window + window_size > text_.size()) return;
    const auto bucket = set_.buckets_.find(set_.window_key(text_.data() + window, window_size));
    if (bucket == set_.buckets_.end()) return;
    for (std::uint32_t index = bucket->second.first; index != none; index = set_.entries_[index].next) {
      const Entry& entry = set_.entries_[index];
      if (entry.window_size != window_size || entry.window > window) continue;
      const std::size_t begin = window - entry.window;
      if (begin + entry.size <= text_.size() && occurs(entry, begin))
        matches_.push_back({begin, begin + entry.size, entry.tag});
    }
  }

  // A long, repetitive literal would be compared at length at every position of a repetitive text. Remembering where
  // it last matched, and which byte last stopped it, keeps that linear.
  bool occurs(const Entry& entry, std::size_t begin) {
    const char* literal = set_.texts_.data() + entry.offset;
    const auto same = [&](std::size_t at) {
      return literal[at - begin] == (set_.ignore_case_ ? absl::ascii_tolower(text_[at]) : text_[at]);
    };
    const std::size_t end = begin + entry.size;
    if (last_long_ == &entry && last_stop_ >= begin && last_stop_ < end && (last_matched_ || !same(last_stop_)))
      return false;
    std::size_t at = std::memcmp(literal, &text_[begin], entry.size) == 0 ? end : begin;
    while (at < end && same(at)) ++at;
    if (at - begin > 64) {
      last_long_ = &entry;
      last_matched_ = at == end;
      last_stop_ = std::min(at, end - 1);
    }
    return at == end;
  }

  const LiteralSet& set_;
  std::string_view text_;
  std::vector<Match>& matches_;
  const Entry* last_long_ = nullptr;
  std::size_t last_stop_ = 0;
  bool last_matched_ = false;
};

LiteralSet::LiteralSet(const std::vector<Literal>& literals, Case letter_case)
    : ignore_case_(letter_case == Case::ignored) {
  entries_.reserve(literals.size());
  buckets_.reserve(literals.size());
  for (TierPlan plan : tier_plans(literals)) {
    const auto belongs = [&](const Literal& literal) {
      return literal.text.size() >= plan.shortest && literal.text.size() <= plan.longest;
    };
    const auto count = std::count_if(literals.begin(), literals.end(), belongs);
    if (count == 0) continue;
    plan.shape.ignore_case = ignore_case_;
    // A few literals can share one size of window, and so one look-up.
    const std::size_t longest_window = count < few_literals ? plan.shortest : widest_window;
    std::uint64_t window_sizes = 0;
    std::vector<const char*> windows;
    for (const Literal& literal : literals) {
      if (!belongs(literal)) continue;
      const std::size_t size = literal.text.size();
      const std::size_t window_size = std::min(size < full_window ? size : std::bit_floor(size), longest_window);
      const std::size_t window = add(literal, window_size);
      window_sizes |= std::uint64_t{1} << window_size;
      windows.push_back(&literal.text[window]);
    }
    tiers_.push_back({GramFilter(plan.shape, std::move(windows)), window_sizes});
  }
}

std::uint64_t LiteralSet::window_key(const char* window, std::size_t size) const {
  const std::uint64_t fold = ignore_case_ ? 0x2020202020202020 : 0;
  std::uint64_t key = 0;
  if (size < full_window) {
    for (std::size_t at = 0; at < size; ++at) key = key << 8 | static_cast<std::uint8_t>(window[at]);
    return key | fold;
  }
  for (std::size_t at = 0; at < size; at += full_window) {
    std::uint64_t word = 0;
    std::memcpy(&word, window + at, full_window);
    key = std::rotl(key * 0x9e3779b97f4a7c15, 29) ^ (word | fold);
  }
  return key;
}

// Starts from the end, because secrets of one kind share their beginning.
std::uint32_t LiteralSet::choose_window(std::string_view literal, std::size_t size) const {
  std::size_t best = 0;
  std::uint32_t best_load = none;
  for (std::size_t at = literal.size() - size + 1; at-- > 0 && best_load > 0;) {
    const auto bucket = buckets_.find(window_key(literal.data() + at, size));
    const std::uint32_t load = bucket == buckets_.end() ? 0 : bucket->second.size;
    if (load < best_load) best = at, best_load = load;
  }
  return static_cast<std::uint32_t>(best);
}

std::size_t LiteralSet::add(const Literal& literal, std::size_t window_size) {
  const std::uint32_t window =
      window_size >= full_window ? choose_window(literal.text, window_size) : rarest_window(literal.text, window_size);
  Bucket& bucket = buckets_[window_key(literal.text.data() + window, window_size)];
  entries_.push_back({texts_.size(), static_cast<std::uint32_t>(literal.text.size()), window,
                      static_cast<std::uint32_t>(window_size), literal.tag, bucket.first});
  bucket = {static_cast<std::uint32_t>(entries_.size() - 1), bucket.size + 1};
  if (ignore_case_)
    texts_ += absl::AsciiStrToLower(std::string(literal.text));
  else
    texts_ += literal.text;
  return window;
}

void LiteralSet::find(std::string_view text, std::vector<Match>& matches) const {
  for (const Tier& tier : tiers_) Search(*this, text, matches).run(tier, false);
}

void LiteralSet::find(Bytes padded, std::vector<Match>& matches) const {
  static_assert(GramFilter::overread <= read_padding);
  for (const Tier& tier : tiers_) Search(*this, as_text(padded), matches).run(tier, true);
}

}  // namespace jfr::filters
