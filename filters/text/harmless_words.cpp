#include "filters/text/harmless_words.hpp"

#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

// Short words are often abbreviations, such as `sshd` and `jdbc`.
bool is_pronounceable(std::string_view letters_only) {
  return letters_only.size() <= 6 || any_is(letters_only, is_non_ascii) || naturalness(lowered(letters_only)) > 0;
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

bool is_url(std::string_view word) {
  const std::size_t scheme = skip(word, 0, [](char c) { return is_lower(c) || is_digit(c) || is_one_of(c, "+:.-"); });
  return scheme > 2 && is_lower(word[0]) && has_at(word, scheme - 1, "://");
}

}  // namespace

bool is_plain_word(std::string_view part) {
  const bool one_case = !any_is(part.substr(1), is_upper) || !any_is(part, is_lower);
  return one_case ? is_pronounceable(part) : naturalness(part) > 0.3;
}

bool is_code_name(std::string_view word) {
  return contains(word, '.') && is_lower(word[0]) &&
         all_are(word, [](char c) { return is_alnum(c) || is_one_of(c, "._$*"); }) &&
         all_are(word.substr(0, word.rfind('.')), [](char c) { return !is_upper(c); }) &&
         word.find('.') != word.rfind('.') && naturalness(word) > -0.3;
}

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
  if (word.ends_with("==") && word.size() > 4) return false;
  return all_runs(word, in_list_item, [&](std::string_view item) {
    return is_plain_piece(item, words) || is_path(item, words) || (item.size() == 2 && item[0] == '&');
  });
}

bool is_identifier(std::string_view word) {
  const auto is_chosen = [](std::string_view part) {
    return part.size() <= 6 || (naturalness(part) > -0.2 && !is_hex_id(part));
  };
  return all_are(word, [](char c) { return is_name_char(c) || c == stand_in; }) && all_runs(word, is_alnum, is_chosen);
}

bool looks_like_a_password(std::string_view word, const Lexicon& words) {
  return word.size() >= 6 && !any_is(word, is_space) && !is_hex_id(word) && !is_harmless(word, words);
}

}  // namespace jfr::filters
