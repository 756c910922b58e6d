#include "filters/review/suspicion.hpp"

#include "filters/text/harmless_words.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

constexpr std::size_t shortest_suspect = 5;

bool in_word(char c) { return !is_space(c) && !is_one_of(c, "\"'`,;=()[]{}<>|/\\:?&") && c != stand_in; }

int score_of_number(std::string_view word) { return std::ranges::count_if(word, is_digit) >= 9 ? 15 : 0; }

int score_of_shape(std::string_view word, const Lexicon& words) {
  int score = word.size() >= 8 ? 5 : 0;
  if (any_is(word, is_digit)) score += 18;
  if (any_is(word, is_upper) && any_is(word, is_lower) && !(all_are(word, is_letter) && is_readable(word))) score += 8;
  if (any_is(word, [](char c) { return is_one_of(c, "!#$%^*@~+"); })) score += 12;
  return score + (is_harmless(word, words) ? 0 : 15);
}

}  // namespace

void Suspicion::add_code(std::string_view name) {
  for_each_run(name, is_alnum, [&](Span part) {
    if (!code_parts_.emplace(part.of(name)).second) return;
    const Words words(part.of(name));
    for (std::size_t index = 0; index < words.size(); ++index) code_words_.emplace(words.joined(index));
  });
}

bool Suspicion::is_known(std::string_view word) const {
  if (code_words_.contains(word) || sealed_.seal.is_made_of_words(word) || sealed_.text.words.is_common(word))
    return true;
  return std::ranges::any_of(std::array<std::string_view, 3>{"s", "ed", "ing"}, [&](std::string_view ending) {
    return word.ends_with(ending) && code_words_.contains(word.substr(0, word.size() - ending.size()));
  });
}

int Suspicion::score_of(std::string_view word) const {
  const Lexicon& lexicon = sealed_.text.words;
  if (!any_is(word, [](char c) { return is_letter(c) || is_non_ascii(c); })) return score_of_number(word);
  if (is_quantity(word) || is_algorithm(word) || word.starts_with("0x")) return 0;
  if (is_hex_id(word)) return word.size() >= 32 && !is_uuid(word) ? 40 : 20;
  const auto is_code = [&](std::string_view part) { return code_parts_.contains(part); };
  if (!any_is(word, [](char c) { return is_one_of(c, "!#%^*@~-"); }) && all_runs(word, is_alnum, is_code) &&
      !any_is(word, is_non_ascii))
    return 0;

  const Words words(word);
  std::size_t letters = 0;
  std::size_t unknown = 0;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string_view one = words.joined(index);
    letters += one.size();
    if (one.size() > 2 ? !is_known(one) : words.size() > 4 && !any_is(word, [](char c) { return is_one_of(c, "._-"); }))
      unknown += one.size();
  }
  int score = score_of_shape(word, lexicon);
  if (unknown > 0) score += 10 + static_cast<int>(20 * unknown / letters) + (unknown >= 12 ? 12 : 0);
  const std::size_t dot = word.rfind('.');
  const bool is_file = dot != npos && lexicon.has<WordList::extensions>(word.substr(dot + 1));
  const bool is_dotted = std::ranges::count(word, '.') >= 2 ||
                         (dot != npos && is_digit(char_at(word, dot - 1)) && is_digit(char_at(word, dot + 1)));
  const bool is_plain_name = unknown == 0 && all_are(word, [](char c) { return is_letter(c) || is_one_of(c, "._-$"); });
  return is_plain_name ? 0 : is_file || is_dotted || is_class_name(word) ? score / 3 : score;
}

std::vector<Suspicion::Suspect> Suspicion::suspects_in(std::string_view line, std::string_view name,
                                                       const TextContext& context) {
  std::vector<Suspect> suspects;
  std::string_view previous = name;
  for_each_run(line, in_word, [&](Span span) {
    span.end = skip_back(line, span.end, [](char c) { return c == '.'; }, span.size());
    const std::string_view word = without_identity_hash(span.of(line));
    const std::string_view announcer = std::exchange(previous, word);
    if (word.size() < shortest_suspect) return;
    int score = scores_.get(word, 0, [&](int& fresh) { fresh = score_of(word); });
    if (score == 0) return;
    const char before = char_at(line, span.begin - 1);
    const char after = char_at(line, span.end);
    const bool is_name = word.starts_with('-') || (after == '=' && is_word_char(char_at(line, span.end + 1))) ||
                         context.reading == Reading::name;
    if (is_slash(before) || is_slash(after) || is_name) score = score >= like_a_password ? score * 2 / 3 : score / 2;
    const bool stands_alone = span.size() == line.size() || before == '=' || is_quote(before);
    if (stands_alone && !is_name && (context.is_configuration() || span.begin > 0)) score += 10;
    const NameVerdict verdict = names_.judge(announcer);
    if (verdict.certainty > Certainty::none && !is_name) score += 12;
    suspects.push_back({span, verdict.published ? score * 2 / 3 : score});
  });
  return suspects;
}

}  // namespace jfr::filters
