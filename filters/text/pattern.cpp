#include "filters/text/pattern.hpp"

#include <re2/re2.h>

#include "filters/text/value_shapes.hpp"
#include "jfr/error.hpp"

namespace jfr::filters {

Pattern::Pattern(const PatternRule& source, const Rule& rule) : source_(source), rule_(rule) {}
Pattern::~Pattern() = default;

const re2::RE2& Pattern::compiled() const {
  std::call_once(once_, [&] { compiled_ = std::make_unique<RE2>(source_.regex, RE2::Quiet); });
  if (!compiled_->ok()) throw Error(source_.origin + ": the regular expression is not valid: " + compiled_->error());
  return *compiled_;
}

void Pattern::find(std::string_view text, Findings& findings) const {
  const RE2& regex = compiled();
  std::vector<re2::StringPiece> groups(regex.NumberOfCapturingGroups() + 1);
  const auto span_of = [&](re2::StringPiece group) {
    const std::size_t begin = group.data() - text.data();
    return Span{begin, begin + group.size()};
  };
  const int count = static_cast<int>(groups.size());
  for (std::size_t at = 0;
       at < text.size() && regex.Match(text, at, text.size(), RE2::UNANCHORED, groups.data(), count);) {
    for (int index = count > 1 ? 1 : 0; index < count; ++index) {
      if (groups[index].empty() || (index > 0 && is_placeholder(span_of(groups[index]).of(text)))) continue;
      findings.push_back({span_of(groups[index]), source_.rule, rule_.subject});
    }
    at = std::max(span_of(groups[0]).end, at + 1);
  }
}

}  // namespace jfr::filters
