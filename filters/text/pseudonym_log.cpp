#include "filters/text/pseudonym_log.hpp"

#include "filters/text/pseudonyms.hpp"

namespace jfr::filters {
namespace {

std::string with_masks(std::string text, std::vector<LiteralSet::Match>& matches) {
  std::ranges::sort(matches, std::greater(), &LiteralSet::Match::end);
  std::size_t kept_end = text.size();
  for (const LiteralSet::Match& match : matches) {
    if (match.end > kept_end || is_alnum(char_at(text, match.begin - 1)) || is_alnum(char_at(text, match.end)))
      continue;
    text.replace(match.begin, match.end - match.begin, mask_text);
    kept_end = match.begin;
  }
  return text;
}

}  // namespace

void PseudonymLog::add(std::string_view pseudonym, std::string_view original) {
  originals_.with_part_of(pseudonym, [&](auto& table) {
    std::string_view& kept = table.at(pseudonym);
    if (kept.empty() || original < kept) kept = table.keep(original);
  });
}

void PseudonymLog::conceal(const std::vector<std::string>& values) {
  const std::lock_guard lock(mutex_);
  concealed_.insert(concealed_.end(), values.begin(), values.end());
}

void PseudonymLog::take_part(std::size_t index, const std::function<void(std::string_view, std::string_view)>& visit) {
  std::call_once(indexed_, [&] {
    std::vector<LiteralSet::Literal> literals;
    for (const std::string& value : concealed_)
      if (value.size() >= 4) literals.push_back({value});
    concealed_set_ = LiteralSet(literals);
  });
  std::vector<LiteralSet::Match> matches;
  for (const auto& [pseudonym, original] : originals_.part(index).take_sorted()) {
    matches.clear();
    // A part of a class's name is no password, even if a password is the same word.
    if (!concealed_set_.empty() && !is_renamed(pseudonym)) concealed_set_.find(original, matches);
    if (matches.empty())
      visit(pseudonym, original);
    else
      visit(pseudonym, with_masks(std::string(original), matches));
  }
}

}  // namespace jfr::filters
