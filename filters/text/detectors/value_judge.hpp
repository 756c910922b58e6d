#pragma once

#include "filters/text/detector.hpp"
#include "filters/text/detectors/value_extent.hpp"

namespace jfr::filters {

// Decides whether a value is what its name announces, and which part of it.
class ValueJudge {
 public:
  explicit ValueJudge(const Scan& scan) : scan_(scan), text_(scan.text), words_(scan.words) {}

  // For a value whose bounds the recording gives, such as an environment variable's.
  void take_whole(const NameVerdict& name, Span value) const;

  // For a value found in a text.
  void take(const NameVerdict& name, Span value) const;

  bool is_secret(const NameVerdict& name, std::string_view value) const;

  // Where the credentials start in `Bearer abc`; `at` if no known scheme is there.
  std::size_t after_scheme(std::size_t at) const;

  // These take the values of a list at `at`, and return where it ends; `at` if none is there.
  std::size_t take_list(const NameVerdict& name, std::size_t at, std::size_t limit) const;          // `a=1; b=2`
  std::size_t take_login_module(const NameVerdict& name, std::size_t at, std::size_t limit) const;  // A JAAS entry.

 private:
  void take_identity(const NameVerdict& name, Span value, Spread spread) const;
  void take_hosts(const NameVerdict& name, Span value, Spread spread) const;

  const Scan& scan_;
  std::string_view text_;
  const Lexicon& words_;
};

// In objects where one member names a secret and another holds it: `{"value":"abc","name":"db.password"}`,
// `<property name="password" value="abc"/>`, `"password":{"origin":"…","value":"abc"}`.
void find_in_members(const Scan& scan, ReadingBudget& budget);

}  // namespace jfr::filters
