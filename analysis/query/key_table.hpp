#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cmath>
#include <deque>
#include <optional>
#include <vector>

#include "analysis/query/row_context.hpp"
#include "libjfr/encoding/text_hash.hpp"

namespace jfr::query {

// Numbers distinct values from 0, in the order in which they come, and keeps a copy of each.
class KeyTable {
 public:
  KeyTable() = default;
  KeyTable(const KeyTable&) = delete;

  // For one slice's keys, which go on referring to their chunk. A stored struct goes by its address here, which is
  // quick, and merge() later finds those that are equal all the same.
  std::uint32_t add_local(const Datum& key, RowContext& context) {
    if (!is_stored_struct(key)) return add(key, context, false);
    const auto [entry, is_new] = by_address_.try_emplace(key.stored().cursor().at(), size());
    if (is_new) keep(RowContext::hold(key, arena_));
    return entry->second;
  }

  // Adds a slice's keys, and returns their numbers here.
  std::vector<std::uint32_t> merge(const KeyTable& part, RowContext& context) {
    std::vector<std::uint32_t> numbers(part.size());
    std::ranges::transform(part.keys_, numbers.begin(), [&](const Datum& key) { return add(key, context, true); });
    return numbers;
  }

  std::optional<std::uint32_t> find(const Datum& key, RowContext& context) const {
    if (const auto number = as_long(key)) return find_in(by_long_, *number);
    if (key.kind() == Datum::Kind::text) return find_text(key.text());
    return remembering(key, context, [&] { return find_in(by_identity_, context.identity(key)); });
  }

  std::uint32_t size() const { return static_cast<std::uint32_t>(keys_.size()); }
  const Datum& operator[](std::uint32_t number) const { return keys_[number]; }

  // Gives back the memory that only adding and finding need.
  void forget_index() {
    by_long_ = decltype(by_long_)();
    by_text_ = TextSet(0, {&keys_}, {&keys_});
    by_identity_ = TextIndex();
  }

 private:
  using TextIndex = absl::flat_hash_map<std::string_view, std::uint32_t, TextHash>;

  // Hashes and compares numbers by their texts, so that the set needs five bytes for a key and not twenty-five.
  struct ByText {
    using is_transparent = void;

    std::size_t operator()(const auto& key) const { return TextHash()(text(key)); }
    bool operator()(const auto& left, const auto& right) const { return text(left) == text(right); }
    std::string_view text(std::uint32_t number) const { return (*keys)[number].text(); }
    static std::string_view text(std::string_view key) { return key; }

    const std::deque<Datum>* keys;
  };
  using TextSet = absl::flat_hash_set<std::uint32_t, ByText, ByText>;

  std::optional<std::uint32_t> find_text(std::string_view text) const {
    const auto known = by_text_.find(text);
    return known == by_text_.end() ? std::nullopt : std::optional(*known);
  }

  // 5 and 5.0 are one key.
  static std::optional<std::int64_t> as_long(const Datum& key) {
    if (key.kind() == Datum::Kind::integer) {
      const auto narrow = static_cast<std::int64_t>(key.integer());
      return narrow == key.integer() ? std::optional(narrow) : std::nullopt;
    }
    const bool whole =
        key.kind() == Datum::Kind::real && key.number() == std::floor(key.number()) && std::abs(key.number()) < 0x1p63;
    return whole ? std::optional(static_cast<std::int64_t>(key.number())) : std::nullopt;
  }

  template <class Index, class Key>
  static std::optional<std::uint32_t> find_in(const Index& index, const Key& key) {
    const auto known = index.find(key);
    return known == index.end() ? std::nullopt : std::optional(known->second);
  }

  std::uint32_t add(const Datum& key, RowContext& context, bool detaches) {
    if (const auto number = as_long(key)) {
      const auto [entry, is_new] = by_long_.try_emplace(*number, size());
      return is_new ? keep(key) : entry->second;
    }
    if (key.kind() == Datum::Kind::text) {
      if (const auto known = find_text(key.text())) return *known;
      return *by_text_.insert(keep(Datum::text(arena_.copy(key.text())))).first;
    }
    return *remembering(key, context, [&]() -> std::optional<std::uint32_t> {
      const std::string_view identity = context.identity(key);
      if (const auto known = find_in(by_identity_, identity)) return known;
      const Datum copy = detaches ? context.detach(key, arena_) : RowContext::hold(key, arena_);
      const bool has_identity = copy.kind() == Datum::Kind::object && copy.object().json == identity;
      return by_identity_[has_identity ? copy.object().json : arena_.copy(identity)] = keep(copy);
    });
  }

  std::uint32_t keep(const Datum& key) {
    if (keys_.size() == UINT32_MAX) throw Error("there are more distinct values than the limit of 4 billion");
    keys_.push_back(key);
    return size() - 1;
  }

  // A constant's identity is its JSON, which is worth rendering only once.
  template <class LookUp>
  std::optional<std::uint32_t> remembering(const Datum& key, RowContext& context, LookUp look_up) const {
    if (!is_stored_struct(key) || key.stored().constant() == nullptr) return look_up();
    const auto [entry, is_new] = context.key_numbers.try_emplace({this, key.stored().constant()});
    if (is_new) entry->second = look_up();
    return entry->second;
  }

  Arena arena_;
  std::deque<Datum> keys_;  // It grows without a copy.
  absl::flat_hash_map<std::int64_t, std::uint32_t> by_long_;
  TextSet by_text_{0, ByText{&keys_}, ByText{&keys_}};
  TextIndex by_identity_;
  absl::flat_hash_map<const void*, std::uint32_t> by_address_;
};

}  // namespace jfr::query
