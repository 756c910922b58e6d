#include "filters/text/mixed_words.hpp"

#include <functional>

#include "filters/text/harmless_words.hpp"
#include "filters/text/name_judge.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

// The last word of `OrderService` or `HTTPClient`.
std::string_view last_word(std::string_view name) {
  const std::size_t lower = skip_back(name, name.size(), is_lower);
  if (lower == name.size()) return name.substr(skip_back(name, lower, is_upper));
  return name.substr(is_upper(char_at(name, lower - 1)) ? lower - 1 : lower);
}

// Whether programs number such a thing, or a standard is so named: `Thread-3`, `Sheet1`, `Base64`, `ASN1Set`.
bool is_explained(Span number, std::string_view name, const Lexicon& words) {
  const std::string_view stem = name.substr(0, skip_back(name, number.begin, std::not_fn(is_alnum), 2));
  const bool is_attached = stem.size() == number.begin;
  const std::string_view after = name.substr(number.end);
  if (!is_attached && is_digit(char_at(stem, stem.size() - 1))) return true;  // `Worker-1-2`
  if (has_before(name, number.begin, "$") && number.size() == 1) return true;
  if (number.size() == 1 && char_at(after, 0) == 'D' && !is_lower(char_at(after, 1))) return true;
  const std::string_view letters_before = stem.substr(skip_back(stem, stem.size(), is_letter));
  const std::string_view word = last_word(letters_before);
  // Random values are full of single letters.
  if (word.size() == 1 && is_attached) return is_one_of(word[0], "HJSVXvx");
  if (words.has<WordList::standards>(word) || words.has<WordList::standards>(letters_before)) return true;
  const bool is_year = number.size() == 4 && is_among(number.of(name).substr(0, 2), {"19", "20"});
  if (is_year || number.of(name).starts_with("123")) return false;
  if (is_one_of(char_at(name, number.begin - 1), "./") && number.size() <= 2) return true;  // A clause, a version.
  // A topic's partition.
  if (number.size() == 1 && after.empty() && name.find('-') + 1 == number.begin) return true;
  const bool is_acronym = word.size() > 2 && all_are(word, is_upper) && is_attached && is_upper(char_at(after, 0));
  return is_acronym || words.has<WordList::code_words, WordList::code_parts, WordList::explaining>(word);
}

// `Jackson2Builder`, `Curve25519FieldPoint`
bool is_about_code(std::string_view name, const Lexicon& words) {
  const Words parts(name);
  bool has_code_word = false;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const bool counts = parts.size() > 2 || (index + 1 == parts.size() && is_letter(name.back()));
    const std::string_view word = parts.joined(index);
    has_code_word |= counts && word.size() > 2 && words.has<WordList::code_words, WordList::code_parts>(word);
  }
  return has_code_word;
}

bool is_mixed(std::string_view word) {
  const bool has_cases = any_is(word, is_upper) && any_is(word, is_lower);
  const bool has_digit = any_is(word, is_digit);
  const auto is_sign = [](char c) { return is_one_of(c, "!@#$%^&*~+"); };
  if (has_digit && any_is(word, is_letter) && (has_cases || any_is(word, is_sign))) return true;
  if (word.size() < 8) return false;
  if (!has_cases)  // Not `log4j2`, but what a machine drew.
    return has_digit && all_are(word, is_alnum) && any_is(word, is_lower) &&
           (changes_of_kind(word) > 3 || (word.size() >= 10 && naturalness(word) < -1));
  const std::string_view inside = core_of(word, {0, word.size()}).of(word);
  return any_is(inside, [](char c) { return is_one_of(c, "!%^&*~"); }) ||
         (all_are(word, [&](char c) { return is_letter(c) || is_sign(c); }) && naturalness(word) < -0.6);
}

// `QK7VV-PQ29M-ZTT4E`
bool is_licence_key(std::string_view word) {
  const std::size_t size = word.find('-');
  const auto is_group = [&](std::string_view group) {
    return group.size() == size && all_are(group, [](char c) { return is_upper(c) || is_digit(c); });
  };
  return size >= 4 && size <= 6 && word.size() >= 3 * size + 2 && changes_of_kind(word) > 3 &&
         !all_runs(word, is_alnum, [](auto group) { return all_are(group, is_hex); }) &&
         all_runs(word, [](char c) { return c != '-'; }, is_group);
}

}  // namespace

bool is_code_identifier(std::string_view word, const Lexicon& words) {
  if (word.empty() || !all_are(word, [](char c) { return is_name_char(c) || is_one_of(c, "$#/"); })) return false;
  const std::string_view package = word.substr(0, skip(word, 0, is_alnum));
  const bool has_package = is_lower(word[0]) && char_at(word, package.size()) == '.' &&
                           is_letter(char_at(word, package.size() + 1)) && naturalness(word) > -0.3;
  if (has_package || is_algorithm(word) || is_error_code(word)) return true;
  if (!any_is(word, is_digit)) {
    const bool is_compound = any_is(word.substr(1), [](char c) { return is_upper(c) || is_one_of(c, "._$#"); });
    return is_compound && all_runs(word, is_letter, is_plain_word);
  }
  // A year or a sign is how people finish a password.
  const bool ends_as_code = skip_back(word, word.size(), is_digit) + 4 != word.size() && !is_one_of(word.back(), "#/");
  if (ends_as_code && naturalness(word) > -0.6 && is_about_code(word, words)) return true;
  bool has_reasons = all_runs(word, is_letter, is_identifier);
  for_each_run(word, is_digit, [&](Span number) { has_reasons = has_reasons && is_explained(number, word, words); });
  return has_reasons;
}

bool has_number_for_a_word(std::string_view word, const Lexicon& words) {
  const std::size_t number = skip(word, 0, is_lower);
  const std::size_t rest = skip(word, number, is_digit);
  return number >= 4 && rest > number && word.size() >= rest + 3 && all_are(word.substr(rest), is_lower) &&
         Span{number, rest}.of(word) != "2" && !words.knows(word.substr(0, number)) && !is_hex_id(word);
}

bool is_mixed_as_a_password(std::string_view word, const Lexicon& words) {
  if (is_licence_key(word) || has_number_for_a_word(word, words)) return true;
  if (!is_mixed(word) || (word.size() > 40 && naturalness(word) > 0.5)) return false;
  if (word.starts_with('#') && all_are(word.substr(1), is_hex)) return false;
  const std::string_view name = without_identity_hash(word);
  const std::string_view before_exclamation = name.substr(0, name.size() - (name.ends_with('!') ? 1 : 0));
  return looks_like_a_password(name, words) && !is_quantity(before_exclamation) &&
         !is_code_identifier(before_exclamation, words);
}

}  // namespace jfr::filters
