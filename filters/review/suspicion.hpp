#pragma once

#include <absl/container/flat_hash_set.h>

#include "filters/redaction/compiled_policy.hpp"

namespace jfr::filters {

// Ranks what no rule took. The best sign of a password is a word that the program's own code does not know.
class Suspicion {
 public:
  // A score runs from 0 to about 100. From here on, a person should look.
  static constexpr int worth_a_look = 45;
  static constexpr int like_a_password = 70;

  struct Suspect {
    Span span;
    int score = 0;
  };

  // Keeps a reference to the policy, which must be `sealed`, for its words.
  explicit Suspicion(const CompiledPolicy& sealed) : sealed_(sealed), names_(sealed.text.names) {}

  void add_code(std::string_view name);

  // Those words of a line that score at all, in order. `name` is that of the variable whose value it is.
  std::vector<Suspect> suspects_in(std::string_view line, std::string_view name, const TextContext& context);

 private:
  int score_of(std::string_view word) const;
  bool is_known(std::string_view word) const;

  const CompiledPolicy& sealed_;
  NameCache names_;
  absl::flat_hash_set<std::string, TextHash, std::equal_to<>> code_words_;  // In lower case.
  absl::flat_hash_set<std::string, TextHash, std::equal_to<>> code_parts_;  // Such as a class's simple name.
  TextCache<int> scores_;
};

}  // namespace jfr::filters
