#include "filters/text/harmless_words.hpp"

#include <functional>

#include "filters/text/name_judge.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

std::size_t changes_of_kind(std::string_view part) {
  std::size_t changes = 0;
  for (std::size_t at = 1; at < part.size(); ++at) changes += is_digit(part[at]) != is_digit(part[at - 1]) ? 1 : 0;
  return changes;
}

// Short words are often abbreviations, such as `sshd` and `jdbc`.
bool is_pronounceable(std::string_view letters_only) {
  return letters_only.size() <= 6 || any_is(letters_only, is_non_ascii) || naturalness(lowered(letters_only)) > 0;
}

// `word`, `Word`, `WORD`, `camelCase`, `HTTPServer`
bool is_plain_word(std::string_view part) {
  const bool one_case = !any_is(part.substr(1), is_upper) || !any_is(part, is_lower);
  return one_case ? is_pronounceable(part) : naturalness(part) > 0.3;
}

// One run of letters and digits.
bool is_plain_part(std::string_view part, const Lexicon& words) {
  if (all_are(part, is_digit)) return part.size() <= 20;
  if (!any_is(part, is_digit)) return is_plain_word(part);
  if (is_quantity(part)) return true;
  if (is_hex_id(part)) return false;
  if (any_is(part, is_upper)) {  // `PKCS12`, `TLSv1`, `RC2`, `2024T10`
    const auto is_standard = [&](std::string_view run) { return words.has<WordList::standards>(run); };
    return changes_of_kind(part) <= 3 && all_runs(part, [](char c) { return !is_digit(c); }, is_standard);
  }
  // `log4j2` and `agent1`, but not what a machine drew.
  const std::size_t changes = changes_of_kind(part);
  if (part.size() <= 6) return changes <= 3;
  const auto is_word = [](std::string_view run) { return run.size() <= 2 || naturalness(run) > -0.6; };
  return changes <= 3 && all_runs(part, is_letter, is_word) && naturalness(part) > -0.9;
}

// `com.example.OrderService2`, `Main$1`
bool is_code_name(std::string_view word) {
  return contains(word, '.') && is_lower(word[0]) &&
         all_are(word, [](char c) { return is_alnum(c) || is_one_of(c, "._$*"); }) &&
         all_are(word.substr(0, word.rfind('.')), [](char c) { return !is_upper(c); }) &&
         word.find('.') != word.rfind('.') && naturalness(word) > -0.3;
}

// Parts with `.`, `-` and `_` between them.
bool is_plain_name(std::string_view name, const Lexicon& words) {
  if (is_code_name(name)) return true;
  if (!all_are(name, [](char c) { return is_name_char(c) || is_non_ascii(c) || c == stand_in; }) || is_uuid(name))
    return false;
  if (is_file_name(name, words)) return true;
  // People make passwords of capitalised words and a number: `Plum-Otter-91`, `Summer_2024`.
  const auto is_lower_or_upper = [](std::string_view part) {
    return !any_is(part, is_upper) || !any_is(part, is_lower);
  };
  const bool is_version = is_digit(char_at(name, 0)) && contains(name, '.');
  const auto is_usual = [&](std::string_view part) {
    return is_lower_or_upper(part) || words.has<WordList::standards>(part);
  };
  if (any_is(name, is_digit) && !is_version && !all_runs(name, is_letter, is_usual)) return false;
  return all_runs(name, is_word_char, [&](std::string_view part) { return is_plain_part(part, words); });
}

// `17.0.2+8`, `ann@db.example`, `*.log`, `$HOME`, `%p`
bool is_plain_piece(std::string_view piece, const Lexicon& words) {
  if (!any_is(piece, is_word_char) || is_placeholder(piece) || is_plain_name(piece, words)) return true;
  if (piece.starts_with('$'))
    return all_are(piece.substr(1), [](char c) { return is_upper(c) || is_digit(c) || c == '_'; }) ||
           (!any_is(piece, is_upper) && !any_is(piece, is_digit) && is_plain_name(piece.substr(1), words));
  if (const std::size_t sign = piece.find('@'); sign != npos) {
    const std::string_view host = piece.substr(sign + 1);
    const bool named = sign != 1 && (!any_is(host, is_digit) || contains(host, '.'));
    return named && is_plain_name(piece.substr(0, sign), words) && is_plain_name(host, words);
  }
  const bool dated = is_digit(piece[0]) && (contains(piece, '.') || piece.size() <= 9);
  const auto in_name = [&](char c) {
    return c != '*' && (c != '+' || (!dated && piece[0] != '+' && piece.back() != '+'));
  };
  if (contains(piece, '*') && piece.front() != '*' && piece.back() != '*' && !is_file_name(piece, words)) return false;
  if (piece.size() == 2 && piece[0] == '%') return true;
  return all_runs(piece, in_name, [&](std::string_view name) { return is_plain_name(name, words); });
}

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

bool is_url(std::string_view word) {
  const std::size_t scheme = skip(word, 0, [](char c) { return is_lower(c) || is_digit(c) || is_one_of(c, "+:.-"); });
  return scheme > 2 && is_lower(word[0]) && has_at(word, scheme - 1, "://");
}

}  // namespace

bool is_file_name(std::string_view name, const Lexicon& words) {
  const std::size_t dot = name.rfind('.');
  return dot != npos && words.has<WordList::extensions>(name.substr(dot + 1));
}

bool is_path(std::string_view word, const Lexicon& words) {
  if (!any_is(word, is_slash) || any_is(word, [](char c) { return is_one_of(c, "^?\"<>|"); })) return false;
  const std::size_t first = skip(word, 0, [](char c) { return is_slash(c) || is_one_of(c, ".~@"); });
  const std::size_t first_end = skip(word, first, [](char c) { return !is_slash(c); });
  const std::string_view last = word.substr(word.find_last_of("/\\") + 1);
  const auto in_segment = [](char c) { return !is_slash(c); };
  if (all_runs(word, in_segment, [&](std::string_view segment) { return is_plain_piece(segment, words); })) return true;
  // Folders may have any name, if the path starts or ends as paths do.
  const std::string_view top = Span{first, first_end}.of(word);
  const bool top_is_plain =
      top.size() >= 3 && is_plain_piece(top, words) && (naturalness(top) > 0 || (first > 0 && !any_is(top, is_upper)));
  const bool is_deep = std::ranges::count_if(word.substr(first), is_slash) >= (first > 0 ? 1 : 2);
  return (top_is_plain && is_deep) || is_file_name(last, words);
}

bool is_harmless(std::string_view word, const Lexicon& words) {
  if (is_url(word) || is_quantity(word)) return true;
  const auto in_item = [](char c) { return !is_one_of(c, ",;:|=()[]{}<>\"'`") && !is_space(c); };
  if (word.ends_with("==") && word.size() > 4) return false;
  return all_runs(word, in_item, [&](std::string_view item) {
    return is_plain_piece(item, words) || is_path(item, words) || (item.size() == 2 && item[0] == '&');
  });
}

bool is_identifier(std::string_view word) {
  const auto is_chosen = [](std::string_view part) {
    return part.size() <= 6 || (naturalness(part) > -0.2 && !is_hex_id(part));
  };
  return all_are(word, [](char c) { return is_name_char(c) || c == stand_in; }) && all_runs(word, is_alnum, is_chosen);
}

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

bool looks_like_a_password(std::string_view word, const Lexicon& words) {
  return word.size() >= 6 && !any_is(word, is_space) && !is_hex_id(word) && !is_harmless(word, words);
}

}  // namespace jfr::filters
