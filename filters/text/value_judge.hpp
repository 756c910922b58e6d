#pragma once

#include "filters/text/finding.hpp"
#include "filters/text/name_judge.hpp"
#include "filters/text/text_cache.hpp"
#include "filters/text/word_set.hpp"

namespace jfr::filters {

// Remembers one thread's verdicts.
class NameCache {
 public:
  explicit NameCache(const NameJudge& judge) : judge_(judge) {}
  NameVerdict judge(std::string_view name);

 private:
  const NameJudge& judge_;
  TextCache<NameVerdict> verdicts_;
};

// Decides whether a value is what its name announces, and which part of it.
class ValueJudge {
 public:
  ValueJudge(std::string_view text, bool configuration, const ValueWords& words, NameCache& names, Findings& findings)
      : text_(text), configuration_(configuration), words_(words), names_(names), findings_(findings) {}

  // For a value whose bounds the recording gives, such as an environment variable's.
  void take_whole(const NameVerdict& name, Span value);

  // For a value found in a text. Returns whether it was taken.
  bool take(const NameVerdict& name, Span value);

  bool is_secret(const NameVerdict& name, std::string_view value) const;

  // Where the credentials start in `Bearer abc`; `at` if no scheme is there.
  std::size_t after_scheme(std::size_t at) const;

  // Takes the values of `a=1; b=2` at `at`, and returns where the list ends.
  std::size_t take_list(const NameVerdict& name, std::size_t at, std::size_t limit);

 private:
  void take_identity(const NameVerdict& name, Span value, Spread spread);
  void take_hosts(const NameVerdict& name, Span value, Spread spread);

  std::string_view text_;
  bool configuration_;
  const ValueWords& words_;
  NameCache& names_;
  Findings& findings_;
};

}  // namespace jfr::filters
