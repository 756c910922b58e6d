#include "filters/text/patterns.hpp"

#include <re2/filtered_re2.h>
#include <re2/re2.h>
#include <re2/set.h>

#include <numeric>

#include "filters/text/value_shapes.hpp"
#include "jfr/error.hpp"

namespace jfr::filters {
namespace {

constexpr int shortest_atom = 3;
constexpr std::size_t most_pruned_atoms = 200;

// RE2 gives literals, and a formula over them that every match satisfies. Of `grant.*identified` it gives both, but one
// is enough for a sieve, so the shorter ones are dropped for as long as the formula fails without the others.
Needs derive_needs(re2::FilteredRE2& filter) {
  std::vector<std::string> atoms;
  filter.Compile(&atoms);
  std::vector<int> unneeded;
  const auto can_match_without_the_others = [&] {
    std::vector<int> passed;
    filter.AllPotentials(unneeded, &passed);
    return !passed.empty();
  };
  if (can_match_without_the_others()) return {.nothing = true};
  if (atoms.size() > most_pruned_atoms) return {.words = std::move(atoms)};
  std::vector<int> order(atoms.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int atom) { return std::pair(atoms[atom].size(), std::string_view(atoms[atom])); });
  Needs needs;
  for (const int atom : order) {
    unneeded.push_back(atom);
    if (!can_match_without_the_others()) continue;
    unneeded.pop_back();
    needs.words.push_back(atoms[atom]);
  }
  // RE2 puts atoms in lower case, which outside ASCII the sieve cannot follow.
  if (std::ranges::any_of(needs.words, [](const std::string& word) { return any_is(word, is_non_ascii); }))
    needs.patterns.push_back({{std::string(beyond_ascii)}});
  return needs;
}

}  // namespace

struct Patterns::Compiled {
  re2::FilteredRE2 filter{shortest_atom};
  Needs needs;
};

struct Patterns::Together {
  RE2::Set set{RE2::Quiet, RE2::UNANCHORED};
  bool usable = false;
};

Patterns::Patterns(const RuleSet& rules) : rules_(rules), compiled_(rules.patterns.size()) {
  for (std::size_t index = 0; index < compiled_.size(); ++index) {
    const PatternRule& rule = rules.patterns[index];
    if (int id = 0; compiled_[index].filter.Add(rule.regex, RE2::Quiet, &id) != RE2::NoError)
      throw Error(rule.origin + ": the regular expression is not valid: " + RE2(rule.regex, RE2::Quiet).error());
    compiled_[index].needs = derive_needs(compiled_[index].filter);
  }
}

Patterns::~Patterns() = default;

std::vector<Detector> Patterns::detectors() const {
  std::vector<Detector> all;
  all.reserve(compiled_.size());
  for (std::size_t index = 0; index < compiled_.size(); ++index)
    all.push_back({compiled_[index].needs, [this, index](const Scan& scan) { find(index, scan); }});
  return all;
}

void Patterns::find_all(const Scan& scan) const {
  if (compiled_.empty()) return;
  std::call_once(once_, [&] {
    together_ = std::make_unique<Together>();
    for (const PatternRule& rule : rules_.patterns) together_->set.Add(rule.regex, nullptr);
    together_->usable = together_->set.Compile();
  });
  RE2::Set::ErrorInfo error{RE2::Set::kNoError};
  if (together_->usable && !together_->set.Match(scan.text, nullptr, &error) && error.kind == RE2::Set::kNoError)
    return;
  for (std::size_t index = 0; index < compiled_.size(); ++index) find(index, scan);
}

void Patterns::find(std::size_t index, const Scan& scan) const {
  const RE2& regex = compiled_[index].filter.GetRE2(0);
  const RuleIndex rule = rules_.patterns[index].rule;
  const std::string_view text = scan.text;
  std::vector<re2::StringPiece> groups(regex.NumberOfCapturingGroups() + 1);
  const auto span_of = [&](re2::StringPiece group) {
    const std::size_t begin = group.data() - text.data();
    return Span{begin, begin + group.size()};
  };
  const int count = static_cast<int>(groups.size());
  for (std::size_t at = 0;
       at < text.size() && regex.Match(text, at, text.size(), RE2::UNANCHORED, groups.data(), count);) {
    for (int group = count > 1 ? 1 : 0; group < count; ++group) {
      if (groups[group].empty() || (group > 0 && is_placeholder(span_of(groups[group]).of(text)))) continue;
      scan.add(span_of(groups[group]), rule, rules_.rules[rule].subject);
    }
    at = std::max(span_of(groups[0]).end, at + 1);
  }
}

}  // namespace jfr::filters
