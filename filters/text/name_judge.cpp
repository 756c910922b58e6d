#include "filters/text/name_judge.hpp"

#include <absl/strings/str_split.h>

#include <ranges>
#include <tuple>

#include "filters/selection/names.hpp"
#include "filters/text/characters.hpp"

namespace jfr::filters {
namespace {

constexpr std::size_t longest_phrase = 4;

// Globs ignore letter case, and take `.`, `-` and `_` for one another.
std::string glob_form(std::string_view name) {
  std::string result = lowered(name);
  std::replace_if(result.begin(), result.end(), [](char c) { return c == '-' || c == '_'; }, '.');
  return result;
}

std::string_view without_dashes(std::string_view name) {
  if (name.starts_with("-D") && name.size() > 2) return name.substr(2);
  return name.substr(skip(name, 0, [](char c) { return c == '-'; }));
}

auto rank(const NameVerdict& verdict) {
  const bool sure = verdict.certainty >= Certainty::named;
  return std::tuple(sure && !is_identity(verdict.subject), verdict.certainty, verdict.confidence);
}

}  // namespace

Words::Words(std::string_view name) {
  const auto in_word = [](char c) { return is_letter(c) || is_non_ascii(c); };
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (!in_word(name[at])) continue;
    letters_ += to_lower(name[at]);
    const char next = char_at(name, at + 1);
    const bool hump = is_upper(next) && (is_lower(name[at]) || is_lower(char_at(name, at + 2)));
    if (!in_word(next) || hump) ends_.push_back(letters_.size());
  }
}

std::string_view Words::joined(std::size_t first, std::size_t count) const {
  return Span{first == 0 ? 0 : ends_[first - 1], ends_[first + count - 1]}.of(letters_);
}

NameJudge::NameJudge(const RuleSet& rules) : rules_(rules) {
  const auto mark = [&](const std::vector<std::string>& phrases, bool Meaning::* flag) {
    for (const std::string& phrase : phrases) meanings_[for_abseil(Words(phrase).all())].*flag = true;
  };
  meanings_.reserve(800);
  mark(rules.vocabulary[WordList::harmless], &Meaning::harmless);
  mark(rules.vocabulary[WordList::descriptive], &Meaning::descriptive);
  mark(rules.vocabulary[WordList::neutral], &Meaning::neutral);
  mark(rules.vocabulary[WordList::switches], &Meaning::is_switch);
  mark(rules.vocabulary[WordList::published], &Meaning::published);
  mark(rules.vocabulary[WordList::explaining], &Meaning::explains);
  for (const std::string& glob : rules.keep_names) kept_.push_back(glob_form(glob));
  for (const ReadingRule& rule : rules.readings)
    for (const std::string& glob : rule.names) command_lines_.push_back(glob_form(glob));

  for (int index = 0; index < std::ssize(rules.names); ++index) {
    const NameRule& rule = rules.names[index];
    for (const std::string& ending : rule.endings) {
      endings_.push_back({lowered(ending), index});
      add_telling_word({lowered(ending)});
    }
    for (const std::string& phrase : rule.words) {
      const Words words(phrase);
      meanings_[for_abseil(words.all())].name_rule = index;
      std::vector<std::string> parts(words.size());
      for (std::size_t word = 0; word < words.size(); ++word) parts[word] = words.joined(word);
      add_telling_word(parts);
    }
    for (const std::string& glob : rule.globs) {
      globs_.push_back({glob_form(glob), index});
      add_telling_word(absl::StrSplit(globs_.back().pattern, absl::ByAnyChar("*?. ")));
    }
  }
  std::vector<LiteralSet::Literal> literals;
  literals.reserve(telling_words_.size());
  for (const std::string& word : telling_words_) literals.push_back({word});
  telling_set_ = LiteralSet(literals, LiteralSet::Case::ignored);
}

// A name with all of these parts is found by any one of them.
void NameJudge::add_telling_word(const std::vector<std::string>& parts) {
  constexpr std::size_t most_compared = 200;
  for (const std::string& part : parts)
    for (const std::string& word : telling_words_ | std::views::take(most_compared))
      if (contains(part, word)) return;
  if (!parts.empty()) telling_words_.push_back(*std::ranges::max_element(parts, {}, &std::string::size));
}

// Reads the longest known phrase at each word.
std::vector<NameJudge::Meaning> NameJudge::terms(const Words& words) const {
  std::vector<Meaning> result;
  for (std::size_t first = 0; first < words.size();) {
    std::size_t count = std::min(longest_phrase, words.size() - first);
    auto known = meanings_.end();
    while (count > 0 && (known = meanings_.find(for_abseil(words.joined(first, count)))) == meanings_.end()) --count;
    if (count > 0)
      result.push_back(known->second);
    else
      read_unknown_word(words.joined(first), result);
    first += std::max<std::size_t>(count, 1);
  }
  return result;
}

// Words are often glued together: `PGPASSWORD`, `passwordfile`. But `tokenizer` and `author` have no known second half.
void NameJudge::read_unknown_word(std::string_view word, std::vector<Meaning>& terms) const {
  for (std::size_t cut = std::min<std::size_t>(word.size(), 24); cut-- > 3;) {
    const auto head = meanings_.find(for_abseil(word.substr(0, cut)));
    if (head == meanings_.end() || word.size() - cut < 3) continue;
    const auto tail = meanings_.find(for_abseil(word.substr(cut)));
    if (tail == meanings_.end() || (head->second.name_rule == no_rule && !head->second.is_switch)) continue;
    terms.insert(terms.end(), {head->second, tail->second});
    return;
  }
  Meaning& meaning = terms.emplace_back();
  for (const Glob& ending : endings_)
    if (word.ends_with(ending.pattern)) meaning.name_rule = ending.name_rule;
}

Certainty NameJudge::certainty_of(const std::vector<Meaning>& terms, std::size_t index) const {
  const NameRule& rule = rules_.names[terms[index].name_rule];
  const auto tail = terms.begin() + static_cast<std::ptrdiff_t>(index) + 1;
  const bool switched = index > 0 && terms[index - 1].is_switch;
  if (is_identity(rules_.rules[rule.rule].subject))
    return tail == terms.end() && !switched ? Certainty::named : Certainty::none;
  const bool last = std::all_of(tail, terms.end(), [](const Meaning& term) { return term.neutral; });
  if (rule.confidence == Confidence::low) return last && !switched ? Certainty::weak : Certainty::none;
  if (switched) return Certainty::described;
  if (last) return Certainty::named;
  const bool described = std::any_of(tail, terms.end(), [](const Meaning& term) { return term.descriptive; });
  return described ? Certainty::described : Certainty::qualified;
}

NameVerdict NameJudge::verdict_of(int name_rule, Certainty certainty) const {
  const NameRule& rule = rules_.names[name_rule];
  return {.certainty = certainty,
          .confidence = rule.confidence,
          .subject = rules_.rules[rule.rule].subject,
          .rule = rule.rule,
          .numbers = rule.numbers};
}

NameVerdict NameJudge::best_rule(std::string_view name, const std::vector<Meaning>& meanings) const {
  std::vector<LiteralSet::Match> told;
  telling_set_.find(name, told);
  NameVerdict best;
  if (told.empty()) return best;
  for (std::size_t index = 0; index < meanings.size(); ++index) {
    if (meanings[index].name_rule == no_rule) continue;
    const NameVerdict verdict = verdict_of(meanings[index].name_rule, certainty_of(meanings, index));
    if (verdict.certainty != Certainty::none && rank(verdict) >= rank(best)) best = verdict;
  }
  const std::string whole = glob_form(name);
  for (const Glob& glob : globs_) {
    if (!glob_matches(glob.pattern, whole)) continue;
    const Confidence confidence = rules_.names[glob.name_rule].confidence;
    constexpr std::array by_confidence{Certainty::weak, Certainty::named, Certainty::listed};
    NameVerdict verdict = verdict_of(glob.name_rule, by_confidence[static_cast<int>(confidence)]);
    verdict.by_glob = true;
    if (rank(verdict) >= rank(best)) best = verdict;
  }
  return best;
}

NameVerdict NameJudge::judge(std::string_view name) const {
  // Gradle and JMeter take properties behind letters of their own, but `-Password` is no `-P`.
  if (name.size() > 3 && name[0] == '-' && is_one_of(name[1], "PJG") && is_letter(name[2]))
    if (const NameVerdict verdict = judge(name.substr(2)); verdict.certainty >= Certainty::named) return verdict;
  name = without_dashes(name);
  const auto matches = [whole = glob_form(name)](const std::string& glob) { return glob_matches(glob, whole); };
  if (std::ranges::any_of(kept_, matches)) return {.kept = true};

  const Words words(name);
  const std::vector<Meaning> meanings = terms(words);
  NameVerdict verdict = best_rule(name, meanings);
  const bool has_rule = verdict.certainty != Certainty::none;
  verdict.compound = has_rule && words.size() > 1;
  verdict.authorization = has_rule && contains(words.all(), "auth");
  // `requestId` and `GIT_COMMIT_SHA` are published, but `BUILD_UPLOAD` only has such a word.
  const auto last = std::find_if(meanings.rbegin(), meanings.rend(), [](const Meaning& term) {
    return term.published || !(term.neutral || term.descriptive);
  });
  verdict.published = last != meanings.rend() && last->published;
  verdict.version = contains(words.all(), "version") || contains(words.all(), "serialn");
  verdict.explains = !meanings.empty() && meanings.back().explains;
  verdict.command_line = std::ranges::any_of(command_lines_, matches);
  return verdict;
}

NameVerdict NameCache::judge(std::string_view name) {
  constexpr std::size_t longest_name = 1024;
  // What a name means is at its end.
  if (name.size() > longest_name) name.remove_prefix(name.size() - longest_name);
  return verdicts_.get(name, 0, [&](NameVerdict& verdict) { verdict = judge_.judge(name); });
}

}  // namespace jfr::filters
