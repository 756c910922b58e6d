#pragma once

#include <absl/container/flat_hash_set.h>

#include "filters/text/code_names.hpp"
#include "jfr/type.hpp"

namespace jfr::filters {

// Whether one of these TYPE/FIELD globs names the field.
bool names_field(const std::vector<std::string>& globs, const Type& type, const Field& field);

// The list of what a seal keeps, and the code that any policy hides. Threads share it.
class SealList {
 public:
  // Keeps a reference to `rules`.
  explicit SealList(const RuleSet& rules);

  bool seals() const { return seal_.is_on; }
  bool renames() const { return seals() || !hidden_.empty(); }
  const SealRules& rules() const { return seal_; }

  // A class, a package or a module, with dots or slashes.
  bool hides_code(std::string_view name) const;
  // A type that a JVM or a profiler declares, and not an application.
  bool is_known_type(std::string_view name) const;
  bool is_known_field(const Type& type, const Field& field) const {
    return is_known_type(type.name) && has_only_words(field.name);
  }
  bool keeps_thread(std::string_view name) const;
  bool keeps_library(std::string_view file_name) const;
  // A native frame's class is its library.
  bool is_kept_library(std::string_view class_name) const;
  bool keeps_property(std::string_view name) const;
  bool describes_jvm(std::string_view property) const;

  // Whether letters and digits are listed words and short numbers: `ParallelGCThreads`, `SHA256`, `0x7f00`.
  bool is_made_of_words(std::string_view part) const;
  bool has_only_words(std::string_view text) const;

 private:
  const SealRules& seal_;
  CodeGlobs hidden_;
  CodeGlobs kept_;
  CodeGlobs generated_;
  absl::flat_hash_set<std::string> words_;
  absl::flat_hash_set<std::string> threads_;
};

// A number with or without a unit, `true` or `false`.
bool is_number_or_switch(std::string_view value);

// Whole numbers without a unit stay below this. Others become one of `count` keyed numbers from `first` on, which
// every reader of the field's type, and of JSON, holds exactly.
inline constexpr std::int64_t smallest_keyed_number = 100'000;
struct KeyedRange {
  std::uint64_t first;
  std::uint64_t count;
};
KeyedRange keyed_range(TypeKind kind);

}  // namespace jfr::filters
