#pragma once

#include <map>

#include "filters/logs/messages.hpp"
#include "filters/text/text_redactor.hpp"

namespace jfr::filters {

// Counts for raw memory, which no rule takes.
inline constexpr RuleIndex raw_memory = 0xffff;

using MessageCounts = std::map<std::pair<RuleIndex, Message::Kind>, std::uint64_t>;

// For reports.
std::string place_of(Message::Kind kind);

// Shows the parts of messages to a TextRedactor, each as a recording would.
class MessageRedactor {
 public:
  explicit MessageRedactor(TextRedactor& texts) : texts_(texts) {}

  // Whether a sieve's verdict on the bytes of a message holds for it. `text` is what its span lies in.
  static bool can_be_sifted(std::string_view text, const Message& message);

  // Returns whether it is settled, as for TextRedactor::learn().
  bool learn(std::string_view text, const Message& message, std::uint32_t place, Candidates& candidates);
  // Nothing if it stays as it is. Redacting the result changes nothing.
  std::optional<std::string> redact(std::string_view text, const Message& message, MessageCounts& counts);

 private:
  std::optional<std::string> redact_once(std::string_view text, const Message& message, MessageCounts& counts);
  std::optional<std::string> redact_part(std::string_view part, const TextContext& context, const Message& message,
                                         MessageCounts& counts);

  TextRedactor& texts_;
};

}  // namespace jfr::filters
