#pragma once

#include "filters/text/lexicon.hpp"

// What is plainly harmless. Where secrets live, nothing else stays.
namespace jfr::filters {

constexpr bool in_list_item(char c) { return !is_one_of(c, ",;:|=()[]{}<>\"'`") && !is_space(c); }

// A plain word or lower-case name, a number, version, date, path, class or host, a URL, or a list of those. A URL's
// credentials are left to the detector of those.
bool is_harmless(std::string_view word, const Lexicon& words);

// `word`, `Word`, `WORD`, `camelCase`, `HTTPServer`
bool is_plain_word(std::string_view part);

// `com.example.OrderService2`
bool is_code_name(std::string_view word);

bool is_file_name(std::string_view name, const Lexicon& words);
bool is_path(std::string_view word, const Lexicon& words);

// Letters, digits and `.-_` that a person chose, in any letter case: `maxRetries2`, `Add-Opens`.
bool is_identifier(std::string_view word);

// Whether a copy of this piece of data, wherever it is, would be a leak more likely than a coincidence.
bool looks_like_a_password(std::string_view word, const Lexicon& words);

}  // namespace jfr::filters
