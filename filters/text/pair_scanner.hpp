#pragma once

#include "filters/text/value_extent.hpp"
#include "filters/text/value_judge.hpp"

namespace jfr::filters {

// Reads the name around a suspicious word and the value after it, in whichever syntax joins them: `k=v`, flags,
// headers, JSON, XML, YAML, SQL or a sentence.
class PairScanner {
 public:
  PairScanner(std::string_view text, const ValueWords& words, NameCache& names, ValueJudge& values)
      : text_(text), words_(words), names_(names), values_(values) {}

  // Positions must not decrease.
  void scan_name_at(std::size_t position);

 private:
  struct Name {
    Span span;
    NameVerdict verdict;
    Lead lead;
    bool quoted;
  };

  Name read_name(Span span);
  bool scan_element(const Name& name);
  bool scan_value_attribute(const Name& name, std::size_t at);
  void scan_assignment(const Name& name, std::size_t at, bool colon, bool spaced);
  void scan_flag(const Name& name, std::size_t at);
  void scan_sentence(const Name& name, std::size_t at);
  void scan_array(const NameVerdict& verdict, std::size_t at);
  void scan_bare(const Name& name, std::size_t at, bool loose);
  void scan_doubtful(const Name& name, std::size_t at, bool may_be_a_word);
  void take_members(const NameVerdict& verdict, const std::vector<std::size_t>& starts);
  Span any_value(std::string_view text, std::size_t at, Lead lead) const;
  void take(const NameVerdict& verdict, std::size_t at, Lead lead);
  void take(const NameVerdict& verdict, Span value);

  std::string_view text_;
  const ValueWords& words_;
  NameCache& names_;
  ValueJudge& values_;
  std::size_t names_end_ = 0;
  // Pairs inside a value are read too, so that their secrets are learned, but only one level deep.
  std::size_t outer_end_ = 0;
  std::size_t inner_end_ = 0;
};

}  // namespace jfr::filters
