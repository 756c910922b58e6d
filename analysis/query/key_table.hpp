#pragma once

#include <absl/container/flat_hash_map.h>

#include <cmath>
#include <optional>
#include <vector>

#include "analysis/query/context.hpp"
#include "libjfr/encoding/abseil_text.hpp"

namespace jfr::query {

// Numbers distinct values from 0, in the order in which they come.
class KeyTable {
 public:
  // For one slice's keys. A stored struct goes by its address here, which is quick, and add() later finds those that
  // are equal all the same.
  std::size_t add_local(const Datum& key, Context& context) {
    if (!is_stored_struct(key)) return add(key, context);
    return by_address_.try_emplace(address_of(key), size()).first->second;
  }

  std::size_t add(const Datum& key, Context& context) {
    if (const auto number = as_long(key)) return by_long_.try_emplace(*number, size()).first->second;
    return *remembering(key, context, [&]() -> std::optional<std::size_t> {
      const absl::string_view identity = for_abseil(context.identity(key));
      if (const auto known = by_identity_.find(identity); known != by_identity_.end()) return known->second;
      const std::string_view kept = arena_.copy(from_abseil(identity));
      return by_identity_.emplace(for_abseil(kept), size()).first->second;
    });
  }

  std::optional<std::size_t> find(const Datum& key, Context& context) const {
    if (const auto number = as_long(key)) {
      const auto known = by_long_.find(*number);
      return known == by_long_.end() ? std::nullopt : std::optional(known->second);
    }
    return remembering(key, context, [&] {
      const auto known = by_identity_.find(for_abseil(context.identity(key)));
      return known == by_identity_.end() ? std::nullopt : std::optional(known->second);
    });
  }

  std::size_t size() const { return by_long_.size() + by_identity_.size() + by_address_.size(); }

 private:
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

  static const void* address_of(const Datum& key) { return key.stored().cursor().at(); }

  // A constant's identity is its JSON, which is worth rendering only once.
  template <class LookUp>
  std::optional<std::size_t> remembering(const Datum& key, Context& context, LookUp look_up) const {
    if (!is_stored_struct(key) || key.stored().constant() == nullptr) return look_up();
    const auto [entry, is_new] = context.key_numbers.try_emplace({this, key.stored().constant()});
    if (is_new) entry->second = look_up();
    return entry->second;
  }

  Arena arena_;
  absl::flat_hash_map<std::int64_t, std::size_t> by_long_;
  absl::flat_hash_map<absl::string_view, std::size_t> by_identity_;
  absl::flat_hash_map<const void*, std::size_t> by_address_;
};

}  // namespace jfr::query
