#pragma once

#include <optional>

#include "filters/text/detector.hpp"
#include "filters/text/known_values.hpp"
#include "filters/text/pseudonyms.hpp"
#include "filters/text/text_cache.hpp"

namespace jfr::filters {

// All that a run knows about text before it has seen a recording. Threads share it.
struct TextRules {
  TextRules(const RuleSet& rules, PseudonymKey key, SecretSet listed)
      : detector(rules), reserved(rules), key(key), listed(std::move(listed)) {}

  Detector detector;
  ReservedTexts reserved;
  PseudonymKey key;
  SecretSet listed;  // The user's own values, which have no exemption.
};

// Which rules a text is held against.
enum class Scrutiny : std::uint8_t {
  listed,  // For code.
  known,   // Also what was learned, and shapes: for text in which no trigger word leads to anything.
  full,
};

// Rewrites texts on one thread.
class TextRedactor {
 public:
  // What becomes of the first `size` bytes of a text, if the rest stays.
  struct Head {
    std::size_t size = 0;
    std::string redacted;
    std::vector<RuleIndex> applied;  // Empty if they stay too.
  };

  TextRedactor(const TextRules& rules, const KnownValues& known)
      : rules_(rules), known_(known), scanner_(rules.detector, Scanner::Goal::everything) {}

  // Nothing if the text stays as it is. A result lives until the next call, and redacting it again changes nothing.
  std::optional<std::string_view> redact(std::string_view text, const TextContext& context,
                                         Scrutiny scrutiny = Scrutiny::full);
  // A short cut for a string without context or marks. Null if it needs redact() after all. Lasts until the next call.
  const Head* redacted_head(Bytes stored);
  // All that can make redact() change a string without context, apart from its shapes.
  void mark(Bytes stored, Scrutiny scrutiny, Marks& marks) const;
  bool is_marked(Bytes stored, Scrutiny scrutiny);
  // Of the last result, one for each replacement.
  const std::vector<RuleIndex>& applied() const { return applied_; }

  // What a rule makes of a whole value; nothing if that is a replacement already.
  std::optional<std::string_view> replace(std::string_view value, RuleIndex rule);

  // Whether a listed or learned value is in this text.
  bool holds_known_value(std::string_view text) {
    find_values(text, Scrutiny::known);
    return !findings_.empty();
  }
  // Whether a secret that was to go everywhere is in this text.
  bool leaks(std::string_view text, bool is_code);

  NameVerdict judge_name(std::string_view name) { return scanner_.judge_name(name); }

 private:
  void find_values(std::string_view text, Scrutiny scrutiny);
  void find(std::string_view text, const TextContext& context, Scrutiny scrutiny);
  void spare_reserved(std::string_view text);
  void resolve_overlaps();
  void append_replacement(std::string& out, std::string_view value, RuleIndex rule, Subject subject);

  const TextRules& rules_;
  const KnownValues& known_;
  Scanner scanner_;
  Findings findings_;
  Findings others_;
  std::vector<LiteralSet::Match> matches_;
  std::vector<Span> reserved_;
  std::vector<RuleIndex> applied_;
  std::array<std::string, 2> results_;
  std::string pseudonym_key_;
  TextCache<std::string> pseudonyms_;
  TextCache<std::optional<Head>> heads_;
};

}  // namespace jfr::filters
