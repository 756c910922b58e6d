#include "filters/text/decoding.hpp"

#include <absl/strings/escaping.h>
#include <utf8proc.h>

#include <bit>
#include <charconv>

#include "libjfr/encoding/utf8.hpp"

namespace jfr::filters {
namespace {

struct Escape {
  std::size_t size = 0;  // 0 if there is none.
  char32_t code = 0;
  bool is_byte = false;  // Of UTF-8, and not a character.
};

// 0 unless all of `text` is a number.
char32_t number_in(std::string_view text, int base) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  return error == std::errc{} && end == text.end() && number <= 0x10ffff ? number : 0;
}

char32_t hex_at(std::string_view text, std::size_t at, std::size_t size) {
  return at + size <= text.size() ? number_in(text.substr(at, size), 16) : 0;
}

constexpr std::array<std::pair<std::string_view, char>, 5> named_entities{
    {{"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}, {"&apos;", '\''}}};

Escape entity(std::string_view text) {
  for (const auto& [name, character] : named_entities)
    if (text.starts_with(name)) return {name.size(), static_cast<char32_t>(character)};
  const std::size_t end = text.starts_with("&#") ? text.substr(0, 12).find(';') : npos;
  if (end == npos) return {};
  const bool hexadecimal = to_lower(text[2]) == 'x';
  return {end + 1, number_in(Span{hexadecimal ? 3U : 2U, end}.of(text), hexadecimal ? 16 : 10)};
}

constexpr std::string_view escaped_signs = R"( !"#$&'()*/:;<=>?@[\]^`{|}~,)";

Escape backslashed(std::string_view text) {
  const char kind = char_at(text, 1);
  if (kind == 'x') return {4, hex_at(text, 2, 2), true};
  if (is_one_of(kind, "nrt")) return {2, kind == 'n' ? U'\n' : kind == 'r' ? U'\r' : U'\t'};
  if (kind != 'u') return {2, contains(escaped_signs, kind) ? static_cast<char32_t>(kind) : 0};
  const char32_t unit = hex_at(text, 2, 4);
  const char32_t low = has_at(text, 6, "\\u") ? hex_at(text, 8, 4) : 0;
  if (unit >> 10 == 0x36 && low >> 10 == 0x37) return {12, 0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff))};
  return {6, unit};
}

Escape escape_at(std::string_view text) {
  const Escape escape = text[0] == '%'   ? Escape{3, hex_at(text, 1, 2), true}
                        : text[0] == '&' ? entity(text)
                                         : backslashed(text);
  return escape.code == 0 ? Escape{} : escape;
}

// Forms that were sent in Latin-1 have `%FC` where others have `%C3%BC`.
bool continues_in_utf8(std::string_view text, const Escape& first, int& pending) {
  if (first.code < 0xc0) return first.code < 0x80 || pending-- > 0;
  const Escape next =
      text.size() > first.size && text[first.size] == text[0] ? escape_at(text.substr(first.size)) : Escape{};
  pending = next.is_byte && next.code >> 6 == 2 ? std::countl_one(static_cast<std::uint8_t>(first.code)) - 1 : 0;
  return pending > 0;
}

bool is_text(std::string_view bytes) {
  for (std::size_t at = 0; at < bytes.size();) {
    utf8proc_int32_t code = 0;
    const auto size =
        utf8proc_iterate(as_bytes(bytes).data() + at, static_cast<utf8proc_ssize_t>(bytes.size() - at), &code);
    if (size <= 0 || code == 0x7f || (code < ' ' && !is_space(static_cast<char>(code)))) return false;
    at += size;
  }
  return true;
}

// Nearly all words and names fail within their first bytes, so these are tested before the library decodes the whole.
bool may_start_text(std::string_view run) {
  static constexpr auto sextets = [] {
    std::array<std::uint8_t, 128> table{};
    constexpr std::string_view in_order = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (std::size_t value = 0; value < in_order.size(); ++value) table.at(in_order[value]) = value;
    table['-'] = table['+'];
    table['_'] = table['/'];
    return table;
  }();
  if (run.size() < 8 || !all_are(run.substr(0, 8), is_base64)) return true;
  std::uint64_t bytes = 0;
  for (const std::uint8_t c : as_bytes(run).first(8)) bytes = bytes << 6 | sextets[c];
  const std::uint64_t beyond = bytes & 0x808080808080;
  const std::uint64_t leads = beyond & bytes << 1;
  const std::uint64_t continuations = beyond & ~leads;
  return (leads >> 8 & ~continuations) == 0 && (continuations & ~(beyond >> 8)) == 0;
}

BytePattern unbroken_stretch() { return BytePattern::run(letters + digits + "+_-", unbroken_size); }

bool is_unbroken(char c) { return is_base64(c) && c != '/'; }

}  // namespace

void DecodedText::begin(std::string_view original) {
  text_.clear();
  text_.reserve(original.size());
  changes_.clear();
}

void DecodedText::exchange(std::string_view original, Span part, std::string_view replacement) {
  text_.append(Span{differs() ? changes_.back().original.end : 0, part.begin}.of(original));
  changes_.push_back({part, {text_.size(), text_.size() + replacement.size()}});
  text_.append(replacement);
}

void DecodedText::finish(std::string_view original) {
  text_.append(original.substr(differs() ? changes_.back().original.end : 0));
  // So that what the sieve reads past the end asks for no detector.
  std::memset(text_.data() + text_.size(), 0, read_padding);
}

void DecodedText::stand_in_for(std::string_view original, const std::vector<Span>& spans) {
  begin(original);
  for (const Span span : spans) exchange(original, span, {&stand_in, 1});
  finish(original);
}

void DecodedText::unescape(std::string_view original) {
  begin(original);
  std::string decoded;
  int pending = 0;
  for (std::size_t at = 0; (at = skip(original, at, [](char c) { return !is_one_of(c, "%&\\"); })) < original.size();) {
    const Escape escape = escape_at(original.substr(at));
    if (escape.size > 0) {
      decoded.clear();
      if (escape.is_byte && continues_in_utf8(original.substr(at), escape, pending))
        decoded += static_cast<char>(escape.code);
      else
        append_utf8(decoded, escape.code);
      exchange(original, {at, at + escape.size}, decoded);
    }
    at += std::max<std::size_t>(escape.size, 1);
  }
  finish(original);
}

Span DecodedText::in_original(Span span) const {
  const auto position = [&](std::size_t at, bool is_end) {
    const auto next =
        std::ranges::partition_point(changes_, [&](const Change& change) { return change.decoded.end <= at; });
    if (next != changes_.end() && next->decoded.begin < at) return is_end ? next->original.end : next->original.begin;
    return next == changes_.begin() ? at : at - (next - 1)->decoded.end + (next - 1)->original.end;
  };
  return {position(span.begin, false), position(span.end, true)};
}

bool DecodedText::splits_escape(std::size_t position) const {
  const auto next =
      std::ranges::partition_point(changes_, [&](const Change& change) { return change.original.end <= position; });
  return next != changes_.end() && next->original.begin < position && next->original.size() > 2;
}

Needs escape_needs() {
  // A writer may also pad the varint of a UTF-16 unit, and then ASCII is not stored as it is.
  return {.patterns = {{{"%", hex_digits, hex_digits}},
                       {{"\\", std::string(escaped_signs) + "nrtux"}},
                       {{"&", "lgaq#", "tmupxX" + digits}},
                       {{std::string(beyond_ascii), std::string(1, '\0')}}}};
}

std::optional<std::string> base64_text(std::string_view run) {
  if (!may_start_text(run)) return {};
  std::string standard;
  for (const char c : run)
    if (is_base64(c)) standard += c == '-' ? '+' : c == '_' ? '/' : c;
  if (standard.size() % 4 == 1) standard.pop_back();  // It was cut short.
  std::string decoded;
  if (!absl::Base64Unescape(standard, &decoded) || !is_text(decoded)) return {};
  return decoded;
}

void for_each_base64_text(std::string_view text, const std::function<void(Span, std::string_view)>& visit) {
  constexpr std::size_t shortest_wrapped_line = 60;
  for (Span run = next_unbroken_run(text); !run.empty(); run = next_unbroken_run(text, run.end)) {
    for (Span line = run; line.size() >= shortest_wrapped_line && line.size() % 4 == 0;) {
      const std::size_t next = line.end + (has_at(text, line.end, "\r\n") ? 2 : has_at(text, line.end, "\n") ? 1 : 0);
      line = {next, skip(text, next, is_base64)};
      if (!line.empty()) run.end = line.end;
    }
    const auto try_run = [&](Span part) {
      const auto decoded = part.size() >= unbroken_size ? base64_text(part.of(text)) : std::nullopt;
      if (decoded)
        visit({part.begin, skip(text.substr(0, part.end + 2), part.end, [](char c) { return c == '='; })}, *decoded);
      return decoded.has_value();
    };
    if (try_run(run) || all_are(run.of(text), is_alnum)) continue;
    // It may be a part of a path, or follow a prefix.
    for_each_run(run.of(text), is_alnum, [&](Span part) { try_run({run.begin + part.begin, run.begin + part.end}); });
  }
}

Span base64_around(std::string_view text, Span span) {
  const std::size_t end = skip(text, span.end, is_base64);
  return {skip_back(text, span.begin, is_base64, SIZE_MAX),
          skip(text.substr(0, end + 2), end, [](char c) { return c == '='; })};
}

bool has_unbroken_stretch(std::string_view run) {
  return run.size() >= unbroken_size &&
         !all_runs(run, is_unbroken, [](auto part) { return part.size() < unbroken_size; });
}

Span next_unbroken_run(std::string_view padded, std::size_t at) {
  static const RunFinder stretches(unbroken_stretch());
  const Span found = stretches.next(padded, at);
  if (found.empty()) return {};
  return {skip_back(padded, found.begin, is_base64, found.begin - at), skip(padded, found.end, is_base64)};
}

Needs unbroken_stretch_needs() { return {.patterns = {unbroken_stretch()}}; }

}  // namespace jfr::filters
