#include "filters/text/secret_set.hpp"

#include <absl/strings/str_replace.h>

#include "filters/jfrpath/unicode.hpp"
#include "filters/text/escapes.hpp"
#include "libjfr/encoding/encode.hpp"

namespace jfr::filters {
namespace {

std::u16string utf16_of(std::string_view text) {
  std::u16string units;
  while (!text.empty()) {
    const char32_t point = jfrpath::take_character(text);
    if (point > 0xffff) units += static_cast<char16_t>(0xd7c0 + (point >> 10));
    units += static_cast<char16_t>(point > 0xffff ? 0xdc00 | (point & 0x3ff) : point);
  }
  return units;
}

// UTF-16 units as varints, the JVM's modified UTF-8, and Latin-1 if that can hold the text.
std::vector<std::string> stored_forms(std::string_view text) {
  const std::u16string units = utf16_of(text);
  Buffer varints;
  std::string modified;
  for (const char16_t unit : units) {
    put_varint(varints, unit);
    if (unit >= 0x800) modified += {static_cast<char>(0xe0 | unit >> 12), static_cast<char>(0x80 | (unit >> 6 & 0x3f))};
    if (unit < 0x800 && (unit >= 0x80 || unit == 0)) modified += static_cast<char>(0xc0 | unit >> 6);
    modified += static_cast<char>(unit >= 0x80 || unit == 0 ? 0x80 | (unit & 0x3f) : unit);
  }
  std::vector<std::string> forms{std::string(varints.text()), modified};
  if (*std::max_element(units.begin(), units.end()) <= 0xff) forms.emplace_back(units.begin(), units.end());
  return forms;
}

}  // namespace

SecretSet::SecretSet(std::vector<LiteralSet::Literal> secrets) {
  std::deque<std::string> owned;
  std::vector<LiteralSet::Literal> encodings;
  for (std::size_t index = 0, count = secrets.size(); index < count; ++index) {
    const auto [text, rule] = secrets[index];
    if (all_are(text, is_name_char)) continue;
    const auto add = [&, text = text, rule = rule](std::vector<LiteralSet::Literal>& to, std::string form) {
      if (form != text) to.push_back({owned.emplace_back(std::move(form)), rule});
    };
    add(secrets, percent_encoded(text));
    add(secrets, absl::StrReplaceAll(for_abseil(text), {{" ", "+"}}));
    add(secrets, absl::StrReplaceAll(for_abseil(text), {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}}));
    add(secrets, absl::StrReplaceAll(for_abseil(text), {{"/", "\\/"}}));
    add(secrets, absl::StrReplaceAll(for_abseil(text), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}));
    if (!any_is(text, [](char c) { return is_non_ascii(c) || c == '\0'; })) continue;
    for (std::string& form : stored_forms(text)) add(encodings, std::move(form));
  }
  spellings_ = LiteralSet(secrets);
  other_encodings_ = LiteralSet(encodings);
}

void SecretSet::find(std::string_view text, Findings& findings, std::vector<LiteralSet::Match>& matches) const {
  if (!empty()) find(text, findings, matches, 2);
}

void SecretSet::find(std::string_view text, Findings& findings, std::vector<LiteralSet::Match>& matches,
                     int decodings) const {
  matches.clear();
  spellings_.find(text, matches);
  for (const auto& match : matches) findings.push_back({{match.begin, match.end}, static_cast<RuleIndex>(match.tag)});
  // Encoders disagree about which characters to escape, so the text is decoded instead of guessing.
  if (decodings > 0)
    find_in_decoded(text, Escapes::all, findings,
                    [&](std::string_view decoded) { find(decoded, findings, matches, decodings - 1); });
}

void SecretSet::find_stored(Bytes bytes, std::vector<LiteralSet::Match>& matches) const {
  spellings_.find(bytes, matches);
  other_encodings_.find(bytes, matches);
}

}  // namespace jfr::filters
