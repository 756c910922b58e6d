#include "filters/logs/message_redactor.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>

#include "filters/logs/encodings.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

using Kind = Message::Kind;

struct Part {
  Span span;
  Reading reading = Reading::text;
  Span name{};  // Of the variable whose value it is.
  bool is_memory = false;
};

Span without_line_ends(std::string_view text, Span span) {
  return {span.begin, skip_back(text, span.end, is_line_end, span.size())};
}

// A value runs to the next line that starts with a name.
template <class Visit>
void for_each_variable(std::string_view text, Span lines, const Visit& visit) {
  text = text.substr(0, lines.end);
  const auto name_at = [&](std::size_t at) {
    const Span name{at, skip(text, at, is_name_char)};
    const bool is_padding = (name.size() > 12 || has_at(text, name.end, "==")) &&
                            all_are(line_at(text, name.end), [](char c) { return !is_alnum(c); });
    return char_at(text, name.end) == '=' && !is_padding ? name : Span{at, at};
  };
  for (std::size_t at = lines.begin, end = at; at < lines.end; at = end) {
    do end += line_at(text, end).size();
    while (end < lines.end && name_at(end).empty());
    const Span name = name_at(at);
    visit(Part{name, Reading::name});
    visit(Part{without_line_ends(text, {name.empty() ? at : name.end + 1, end}), Reading::configuration, name});
  }
}

// A general register nearly always holds an address or a small number, and those say why the JVM crashed.
bool may_hold_text(std::string_view digits) {
  if (digits.size() > 16 || digits.size() % 2 != 0) return digits.size() > 16;
  std::string bytes = absl::HexStringToBytes(for_abseil(digits));
  std::erase(bytes, '\0');
  return bytes.size() >= 4 && all_are(bytes, [](char c) { return (c >= ' ' && c < 0x7f) || is_space(c); });
}

template <class Visit>
void for_each_register(std::string_view text, Span lines, const Visit& visit) {
  for (std::size_t at = lines.begin; at < lines.end;) {
    const std::string_view line = line_at(text.substr(0, lines.end), at);
    const bool is_vector = contains(line, "MM[");
    std::size_t shown = 0;
    for_each_run(line, is_alnum, [&](Span word) {
      const std::string_view number = word.of(line);
      if (!number.starts_with("0x") || !all_are(number.substr(2), is_hex)) return;
      if (!is_vector && !may_hold_text(number.substr(2))) return;
      visit(Part{{at + shown, at + word.begin}});
      visit(Part{.span = {at + word.begin, at + word.end}, .is_memory = true});
      shown = word.end;
    });
    visit(Part{without_line_ends(text, {at + shown, at + line.size()})});
    at += line.size();
  }
}

// A crash log's summary joins what a recording has in two fields, and a secret option would take the main class along.
std::size_t start_of_program(std::string_view text, Span line) {
  std::size_t start = line.end;
  bool follows_option = false;
  for_each_run(
      line.of(text), [](char c) { return !is_space(c); },
      [&](Span span) {
        const std::string_view word = span.of(line.of(text));
        if (follows_option && word[0] != '-' && (is_class_name(word) || word.ends_with(".jar")))
          start = std::min(start, line.begin + span.begin);
        follows_option = word[0] == '-';
      });
  return start;
}

// In order. Between them are only line ends and signs.
template <class Visit>
void for_each_part(std::string_view text, const Message& message, const Visit& visit) {
  const Span all = without_line_ends(text, message.span);
  if (message.kind == Kind::text) return visit(Part{all});
  const std::size_t heading_size =
      message.kind == Kind::command_line ? message.heading_size : line_at(text, all.begin).size();
  const Span body{std::min(all.begin + heading_size, all.end), all.end};
  visit(Part{without_line_ends(text, {all.begin, body.begin})});
  if (message.kind == Kind::command_line) {
    const std::size_t program = has_at(text, all.begin, "Command Line: ") ? start_of_program(text, body) : body.end;
    visit(Part{trimmed(text, {body.begin, program}), Reading::command_line});
    visit(Part{{program, body.end}, Reading::command_line});
  }
  if (message.kind == Kind::environment) for_each_variable(text, body, visit);
  if (message.kind == Kind::registers) for_each_register(text, body, visit);
  if (message.kind == Kind::memory) visit(Part{.span = trimmed(text, body), .is_memory = true});
}

TextContext context_of(const Part& part, std::string_view text, TextRedactor& texts) {
  return part.name.empty() ? TextContext{part.reading}
                           : TextContext::of(part.reading, texts.judge_name(part.name.of(text)));
}

// How Windows or an older locale saved a text that a recording would hold otherwise. It is read both ways.
struct Saved {
  Saved(std::string_view text, bool has_lines) : is_latin1(!is_utf8(text)) {
    for (std::size_t at = has_lines ? text.find('\n') : npos; at != npos; at = text.find('\n', at + 1))
      if (has_crlf = char_at(text, at - 1) == '\r'; !has_crlf) break;
  }

  bool differs() const { return is_latin1 || has_crlf; }

  std::string plain(std::string_view text) const {
    const std::string decoded = is_latin1 ? from_latin1(text) : std::string(text);
    return has_crlf ? absl::StrReplaceAll(decoded, {{"\r\n", "\n"}}) : decoded;
  }
  std::string restored(std::string_view text) const {
    const std::string encoded = is_latin1 ? to_latin1(text) : std::string(text);
    return has_crlf ? absl::StrReplaceAll(encoded, {{"\n", "\r\n"}}) : encoded;
  }

  bool is_latin1;
  bool has_crlf = false;
};

}  // namespace

std::string place_of(Kind kind) {
  switch (kind) {
    case Kind::text: return "text";
    case Kind::command_line: return "command line";
    case Kind::environment: return "environment";
    case Kind::registers: return "registers";
    default: return "dumps of memory";
  }
}

bool MessageRedactor::can_be_sifted(std::string_view text, const Message& message) {
  return message.kind == Kind::text && (message.lines == 1 || !contains(message.span.of(text), '\r'));
}

bool MessageRedactor::learn(std::string_view text, const Message& message, std::uint32_t place,
                            Candidates& candidates) {
  bool settled = true;
  for_each_part(text, message, [&](const Part& part) {
    if (part.span.empty() || part.is_memory) return;
    const std::string_view content = part.span.of(text);
    const TextContext context = context_of(part, text, texts_);
    settled &= texts_.learn(content, context, place, candidates);
    if (const Saved saved(content, message.lines > 1); saved.differs())
      settled &= texts_.learn(saved.plain(content), context, place, candidates);
  });
  return settled;
}

// A replacement that takes a quote or a line end with it can divide a message, and `audit` then reads those pieces.
std::optional<std::string> MessageRedactor::redact(std::string_view text, const Message& message,
                                                   MessageCounts& counts) {
  constexpr int most_rounds = 4;
  std::optional<std::string> result = redact_once(text, message, counts);
  for (int round = 0; result && message.lines > 1 && round < most_rounds; ++round) {
    std::string again;
    for (std::size_t at = 0; at < result->size();) {
      const Message piece = message_at(*result, at, true).value_or(Message{{at, result->size()}});
      again += redact_once(*result, piece, counts).value_or(std::string(piece.span.of(*result)));
      at = piece.span.end;
    }
    if (again == *result) break;
    result = std::move(again);
  }
  return result;
}

std::optional<std::string> MessageRedactor::redact_once(std::string_view text, const Message& message,
                                                        MessageCounts& counts) {
  std::optional<std::string> result;
  std::size_t copied = message.span.begin;
  for_each_part(text, message, [&](const Part& part) {
    if (part.span.empty()) return;
    std::optional<std::string> replacement;
    if (!part.is_memory) {
      replacement = redact_part(part.span.of(text), context_of(part, text, texts_), message, counts);
    } else if (part.span.of(text) != mask_text) {
      replacement = mask_text;
      ++counts[{raw_memory, message.kind}];
    }
    if (!replacement) return;
    (result ? *result : result.emplace()).append(Span{copied, part.span.begin}.of(text)).append(*replacement);
    copied = part.span.end;
  });
  if (result) result->append(Span{copied, message.span.end}.of(text));
  return result;
}

std::optional<std::string> MessageRedactor::redact_part(std::string_view part, const TextContext& context,
                                                        const Message& message, MessageCounts& counts) {
  const auto apply = [&](std::string_view text) -> std::optional<std::string> {
    const TextRedactor::Result& result = texts_.redact(text, context);
    for (const RuleIndex rule : result.applied) ++counts[{rule, message.kind}];
    return result.changes() ? std::optional(result.text) : std::nullopt;
  };
  const Saved saved(part, message.lines > 1);
  const std::optional<std::string> plain = saved.differs() ? apply(saved.plain(part)) : std::nullopt;
  if (!plain) return apply(part);
  const std::string restored = saved.restored(*plain);
  return apply(restored).value_or(restored);
}

}  // namespace jfr::filters
