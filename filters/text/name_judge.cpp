#include "filters/text/name_judge.hpp"

#include <absl/strings/str_split.h>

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
  mark(rules.vocabulary.harmless, &Meaning::harmless);
  mark(rules.vocabulary.descriptive, &Meaning::descriptive);
  mark(rules.vocabulary.neutral, &Meaning::neutral);
  mark(rules.vocabulary.switches, &Meaning::is_switch);
  mark(rules.vocabulary.published, &Meaning::published);
  for (const std::string& glob : rules.keep_names) kept_.push_back(glob_form(glob));

  for (int index = 0; index < std::ssize(rules.names); ++index) {
    const NameRule& rule = rules.names[index];
    for (const std::string& ending : rule.endings) {
      endings_.push_back({lowered(ending), index});
      add_trigger({lowered(ending)});
    }
    for (const std::string& phrase : rule.words) {
      const Words words(phrase);
      meanings_[for_abseil(words.all())].name_rule = index;
      std::vector<std::string> parts(words.size());
      for (std::size_t word = 0; word < words.size(); ++word) parts[word] = words.joined(word);
      add_trigger(std::move(parts));
    }
    for (const std::string& glob : rule.globs) {
      globs_.push_back({glob_form(glob), index});
      add_trigger(absl::StrSplit(globs_.back().pattern, absl::ByAnyChar("*?. ")));
    }
  }
}

// A name with all of these parts is found by any one of them.
void NameJudge::add_trigger(std::vector<std::string> parts) {
  for (const std::string& part : parts)
    for (const std::string& trigger : triggers_)
      if (contains(part, trigger)) return;
  if (parts.empty()) return;
  const std::string& longest =
      *std::max_element(parts.begin(), parts.end(), [](const auto& a, const auto& b) { return a.size() < b.size(); });
  if (longest.size() > 2)
    triggers_.push_back(longest);
  else  // Too frequent alone. Take it where a name ends.
    for (const char next : std::string_view("=: \"'>_.")) triggers_.push_back(longest + next);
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
  return {certainty, rule.confidence, rules_.rules[rule.rule].subject, rule.rule};
}

NameVerdict NameJudge::judge(std::string_view name) const {
  name = without_dashes(name);
  const std::string whole = glob_form(name);
  if (std::any_of(kept_.begin(), kept_.end(), [&](const std::string& glob) { return glob_matches(glob, whole); }))
    return {.kept = true};

  const Words words(name);
  const std::vector<Meaning> meanings = terms(words);
  NameVerdict best;
  for (std::size_t index = 0; index < meanings.size(); ++index) {
    if (meanings[index].name_rule == no_rule) continue;
    const NameVerdict verdict = verdict_of(meanings[index].name_rule, certainty_of(meanings, index));
    if (rank(verdict) >= rank(best)) best = verdict;
  }
  for (const Glob& glob : globs_) {
    if (!glob_matches(glob.pattern, whole)) continue;
    const Confidence confidence = rules_.names[glob.name_rule].confidence;
    constexpr std::array by_confidence{Certainty::weak, Certainty::named, Certainty::listed};
    NameVerdict verdict = verdict_of(glob.name_rule, by_confidence[static_cast<int>(confidence)]);
    verdict.by_glob = true;
    if (rank(verdict) >= rank(best)) best = verdict;
  }
  best.compound = words.size() > 1;
  best.published = std::any_of(meanings.begin(), meanings.end(), [](const Meaning& term) { return term.published; });
  best.version = contains(words.all(), "version");
  return best;
}

}  // namespace jfr::filters
