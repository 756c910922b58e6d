#pragma once

#include "filters/text/lexicon.hpp"

// Passwords and names of code both mix letters and digits. These tell them apart, where a text is full of code.
namespace jfr::filters {

// What programmers name a class, a setting or a thread, and nobody a password: `maxRetries`, `S3Client`, `Timer-2`.
bool is_code_identifier(std::string_view word, const Lexicon& words);

// `walnut4ever`, but not `html2text` or `base64encode`.
bool has_number_for_a_word(std::string_view word, const Lexicon& words);

// Letters and digits, with both letter cases or a sign, or drawn at random; and neither harmless nor code.
bool is_mixed_as_a_password(std::string_view word, const Lexicon& words);

}  // namespace jfr::filters
