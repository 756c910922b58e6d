#pragma once

#include <string_view>

// What a value looks like, whatever its name.
namespace jfr::filters {

// How much neighbouring letters and digits read like a name: about 1.5 for names, and -1.6 for random base 62.
double naturalness(std::string_view value);

// How often a digit follows something else, or the reverse.
std::size_t changes_of_kind(std::string_view part);

// A number, perhaps with a unit.
bool is_quantity(std::string_view value);

// `PBKDF2WithHmacSHA256`, `TLS_AES_128_GCM_SHA256`
bool is_algorithm(std::string_view value);

// With its package.
bool is_class_name(std::string_view value);

// Stands for a value that is elsewhere: `${DB_PASSWORD}`, `?`, `****`, `<hidden>`.
bool is_placeholder(std::string_view value);

// A file path or a URL.
bool is_location(std::string_view value);

// A quantity, a location, a class name or an algorithm.
bool is_setting(std::string_view value);

// Made of words and numbers that a person chose: `eu-west-1`, `BearerTokenResolver`.
bool is_readable(std::string_view value);

// `E11000`, `ORA-01017`
bool is_error_code(std::string_view value);

// A long number as people write a phone's or a card's: `0171 555 0100`, `(020) 5550-0100`, `01715550100`.
bool is_dialled(std::string_view value);

// `1990-02-28`, `28/2/1990`
bool is_date(std::string_view value);

// The class of `java.lang.Object@1b6d3586`.
std::string_view without_identity_hash(std::string_view word);

bool is_uuid(std::string_view value);

// A hexadecimal number or a UUID.
bool is_hex_id(std::string_view value);

// One word with letters and also digits or symbols, as passwords have: `hunter2`.
bool is_password_like(std::string_view value);

// One word that a machine made: random letters and digits, a long hexadecimal number or a UUID.
bool is_opaque(std::string_view value);

// For a long value: so random that it may be a key even without a name. Hexadecimal numbers and UUIDs are not.
bool is_random(std::string_view value);

bool is_sql_word(std::string_view word);
// Whether a line has only the `^` with which a parser points into the line above. Quotes that are open there stay so.
bool points_at_snippet(std::string_view line);

}  // namespace jfr::filters
