#include "filters/text/value_shapes.hpp"

#include <array>
#include <cstdint>

#include "filters/text/characters.hpp"

namespace jfr::filters {
namespace {

// For each letter, those that often follow it in English words and in identifiers.
constexpr std::array<std::string_view, 26> usual_followers{"bcdfgiklmnprstuvwxyz",
                                                           "aeijlorsuy",
                                                           "acehiklortuy",
                                                           "abdeilorsuy",
                                                           "abcdefgilmnopqrstuvwxy",
                                                           "aefilortuy",
                                                           "aeghilnorsu",
                                                           "aeiortu",
                                                           "abcdefglmnoprstvxz",
                                                           "adeosuv",
                                                           "aeins",
                                                           "adeilostuy",
                                                           "abeilmopsuy",
                                                           "acdefgiklnostuvy",
                                                           "abcdfgijklmnoprstuvwx",
                                                           "aehiloprstu",
                                                           "lu",
                                                           "acdegiklmnoprstuvy",
                                                           "acehiklopqstuwy",
                                                           "acehiloprstuwy",
                                                           "abcdefgilmnprstx",
                                                           "aeimo",
                                                           "aehinors",
                                                           "ceipty",
                                                           "elmnopst",
                                                           "aeio"};

constexpr auto usual_pairs = [] {
  std::array<std::uint32_t, 26> pairs{};
  for (std::size_t first = 0; first < pairs.size(); ++first)
    for (const char second : usual_followers[first]) pairs[first] |= 1U << (second - 'a');
  return pairs;
}();

// Roughly the bits by which two neighbours are likelier in a name than in random letters and digits.
double pair_score(char first, char second) {
  if (is_digit(first) || is_digit(second)) return is_digit(first) == is_digit(second) ? 0.5 : -3.5;
  if (is_lower(first) && is_upper(second)) return -1;
  const bool usual = (usual_pairs[to_lower(first) - 'a'] >> (to_lower(second) - 'a') & 1) != 0;
  if (is_lower(first)) return usual ? 2 : -3;
  if (is_lower(second)) return usual ? 0.5 : -4;
  return usual ? 0.5 : -2;
}

}  // namespace

double naturalness(std::string_view value) {
  double sum = 0;
  std::size_t pairs = 0;
  for (std::size_t at = 1; at < value.size(); ++at) {
    if (!is_alnum(value[at - 1]) || !is_alnum(value[at])) continue;
    sum += pair_score(value[at - 1], value[at]);
    ++pairs;
  }
  return pairs == 0 ? 0 : sum / static_cast<double>(pairs);
}

std::size_t changes_of_kind(std::string_view part) {
  std::size_t changes = 0;
  for (std::size_t at = 1; at < part.size(); ++at) changes += is_digit(part[at]) != is_digit(part[at - 1]) ? 1 : 0;
  return changes;
}

bool is_algorithm(std::string_view value) {
  constexpr std::array<std::string_view, 12> parts{"SHA1",   "SHA256", "SHA384", "SHA512", "SHA-", "HmacSHA",
                                                   "_WITH_", "AES_",   "AES/",   "PBKDF2", "PKCS", "RSA/"};
  return value.size() < 64 && naturalness(value) > -1 && is_upper(char_at(value, 0)) &&
         std::any_of(parts.begin(), parts.end(), [&](auto part) { return contains(value, part); });
}

namespace {

bool is_wrapped(std::string_view value, std::string_view open, std::string_view close) {
  return value.size() >= open.size() + close.size() && value.starts_with(open) && value.ends_with(close);
}

bool is_variable_name(std::string_view name) {
  return all_are(name, [](char c) { return is_name_char(c) || c == ' '; }) && (name.empty() || is_readable(name));
}

}  // namespace

bool is_quantity(std::string_view value) {
  if (value.starts_with("PT") || value.starts_with("P0"))
    return all_are(value.substr(2), [](char c) { return is_digit(c) || is_one_of(c, "DTHMS."); });
  if (value.starts_with("0x")) return value.size() <= 18 && all_are(value.substr(2), is_hex);
  if (is_one_of(char_at(value, 0), "-+")) value.remove_prefix(1);
  if (!is_digit(char_at(value, 0))) return false;
  const std::size_t end = skip(value, 0, [](char c) { return is_digit(c) || is_one_of(c, ".,:-"); });
  const std::string_view unit = value.substr(skip(value, end, is_blank));
  return end <= 20 &&
         is_among(unit, {"",        "%",      "b",       "k",    "m",     "g",   "t",    "kb",    "mb",   "gb",
                         "tb",      "ki",     "mi",      "gi",   "kib",   "mib", "gib",  "bytes", "bits", "ns",
                         "us",      "ms",     "s",       "h",    "d",     "sec", "secs", "min",   "mins", "second",
                         "seconds", "minute", "minutes", "hour", "hours", "day", "days", "l",     "f",    "x"});
}

bool is_class_name(std::string_view value) {
  const std::size_t dot = value.rfind('.');
  return dot != npos && dot != value.find('.') && is_lower(value[0]) && is_upper(char_at(value, dot + 1)) &&
         all_are(value, [](char c) { return is_alnum(c) || is_one_of(c, "._$"); }) && naturalness(value) > 0.3;
}

bool is_placeholder(std::string_view value) {
  const bool one_sign = value.size() <= 5 || all_are(value, [&](char c) { return c == value[0]; });
  if (one_sign && all_are(value, [](char c) { return is_one_of(c, "*?.-_#{}[]()<>\"'\\,;:= "); })) return true;
  if (value == "%s" || (value.size() <= 3 && value[0] == '$' && all_are(value.substr(1), is_digit))) return true;
  if (value[0] == '$' && all_are(value.substr(1), [](char c) { return is_upper(c) || c == '_'; }))
    return is_readable(value.substr(1));
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> wrappers{
      {{"${", "}"}, {"#{", "}"}, {"{{", "}}"}, {"$(", ")"}, {"<", ">"}}};
  return std::any_of(wrappers.begin(), wrappers.end(), [&](const auto& wrapper) {
    const auto [open, close] = wrapper;
    return is_wrapped(value, open, close) && is_variable_name(Span{open.size(), value.size() - close.size()}.of(value));
  });
}

bool is_location(std::string_view value) {
  const std::size_t scheme = skip(value, 0, is_lower);
  if (scheme >= 2 && has_at(value, scheme, "://")) return true;
  for (const std::string_view start : {"file:", "classpath:", "./", "../", "~/"})
    if (value.starts_with(start)) return true;
  if (is_letter(char_at(value, 0)) && (has_at(value, 1, ":\\") || has_at(value, 1, ":/"))) return true;
  // Base 64 can start with a slash too, but not with a folder's name.
  if (!value.starts_with('/')) return false;
  if (value.size() == 1) return true;
  const std::size_t folder = skip(value, 2, [](char c) { return is_lower(c) || is_one_of(c, "-_."); });
  return (folder > 3 && (folder == value.size() || value[folder] == '/')) || naturalness(value) > 0.5;
}

bool is_setting(std::string_view value) {
  return is_quantity(value) || is_location(value) || is_class_name(value) || is_algorithm(value);
}

bool is_readable(std::string_view value) {
  for (std::size_t at = 0; at < value.size(); ++at) {
    const std::string_view part = Span{at, skip(value, at, is_alnum)}.of(value);
    const bool word = all_are(part, is_letter) && naturalness(part) > (any_is(part, is_lower) ? 0.6 : -0.2);
    const bool number = part.size() < 12 && all_are(part, is_digit);
    if (part.size() > 4 && !word && !number) return false;
    at += part.size();
    if (at < value.size() && !is_one_of(value[at], "-_.,:/ *") && value[at] != stand_in) return false;
  }
  return !is_uuid(value) && (value.size() < 16 || naturalness(value) > -0.3);
}

bool is_sql_word(std::string_view word) {
  return is_among(word,
                  {"select", "from",   "where",  "and",    "or",      "not",       "in",         "like",    "between",
                   "set",    "into",   "values", "join",   "left",    "right",     "inner",      "on",      "union",
                   "group",  "order",  "by",     "having", "case",    "when",      "then",       "else",    "as",
                   "update", "insert", "with",   "using",  "default", "returning", "identified", "password"});
}

bool points_at_snippet(std::string_view line) {
  const std::size_t caret = skip(line, 0, is_blank);
  return caret > 0 && char_at(line, caret) == '^' && is_line_end(char_at(line, caret + 1));
}

bool is_hex_id(std::string_view value) { return is_uuid(value) || (value.size() >= 8 && all_are(value, is_hex)); }

std::string_view without_identity_hash(std::string_view word) {
  const std::size_t sign = word.rfind('@');
  const bool has_hash =
      sign != npos && word.size() - sign > 5 && word.size() - sign <= 9 && all_are(word.substr(sign + 1), is_hex);
  return has_hash ? word.substr(0, sign) : word;
}

bool is_error_code(std::string_view value) {
  const std::size_t name = skip(value, 0, is_upper);
  const std::string_view number = value.substr(name + (is_one_of(char_at(value, name), "-_") ? 1 : 0));
  return name > 0 && name <= 4 && number.size() >= 3 && number.size() <= 6 && all_are(number, is_digit);
}

bool is_dialled(std::string_view value) {
  const bool has_groups = value.starts_with('0') || any_is(value, [](char c) { return is_one_of(c, " ("); });
  return has_groups && std::ranges::count_if(value, is_digit) >= 9 &&
         all_are(value, [](char c) { return is_digit(c) || is_one_of(c, " ()+-/"); });
}

bool is_date(std::string_view value) {
  std::array<std::size_t, 4> sizes{};
  std::size_t parts = 0;
  for_each_run(value, is_digit, [&](Span part) { sizes[std::min<std::size_t>(parts++, 3)] = part.size(); });
  return parts == 3 && value.size() == sizes[0] + sizes[1] + sizes[2] + 2 && sizes[1] <= 2 &&
         is_one_of(value[sizes[0]], "-/.") && std::max(sizes[0], sizes[2]) == 4 && std::min(sizes[0], sizes[2]) <= 2;
}

bool is_uuid(std::string_view value) {
  if (value.size() != 36) return false;
  for (std::size_t at = 0; at < value.size(); ++at)
    if (at == 8 || at == 13 || at == 18 || at == 23 ? value[at] != '-' : !is_hex(value[at])) return false;
  return true;
}

bool is_password_like(std::string_view value) {
  if (value.size() < 6 || any_is(value, is_space) || is_setting(value)) return false;
  const auto is_unusual = [](char c) { return is_digit(c) || is_one_of(c, "!@#$%^&*+~"); };
  return is_opaque(value) || (any_is(value, is_letter) && any_is(value, is_unusual));
}

bool is_opaque(std::string_view value) {
  if (value.size() < 8 || any_is(value, [](char c) { return is_space(c) || is_one_of(c, "();"); })) return false;
  if (is_uuid(value)) return true;
  if (all_are(value, is_hex)) return value.size() >= (any_is(value, is_letter) ? 16 : 24);
  return !is_setting(value) && !is_readable(value) && naturalness(value) < (value.size() < 12 ? -0.8 : -0.2);
}

bool is_random(std::string_view value) {
  if (all_are(value, [](char c) { return is_hex(c) || c == '-'; })) return false;
  const auto is_frequent = [&](auto test) { return std::ranges::count_if(value, test) * 8 >= std::ssize(value); };
  // Generated names of pods, builds and folders are in one letter case, and have separators.
  const bool mixed = is_frequent([](char c) { return is_upper(c); }) && is_frequent([](char c) { return is_lower(c); });
  return (mixed || all_are(value, is_alnum)) && naturalness(value) < (mixed ? -0.4 : -0.15);
}

}  // namespace jfr::filters
