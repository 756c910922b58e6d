#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "filters/text/characters.hpp"
#include "filters/text/rules.hpp"

namespace jfr::filters {

class PseudonymLog;

// Derives pseudonyms. People compare them across runs and versions, so the derivations in docs/redaction.md and
// docs/sealing.md are fixed.
class PseudonymKey {
 public:
  static PseudonymKey random();
  static PseudonymKey from_secret(std::string_view secret);

  // From now on, notes each pseudonym there.
  void log_to(std::shared_ptr<PseudonymLog> log) { log_ = std::move(log); }
  void conceal_in_log(const std::vector<std::string>& values) const;

  // `PREFIX-` and twenty hexadecimal digits; for the prefix `host`, `.invalid` follows.
  std::string pseudonym(std::string_view prefix, std::string_view value) const;

  // These are made for every value of a recording, and so use a faster hash.
  void append_text(std::string& out, std::string_view value) const;  // `text-` and twenty hexadecimal digits.
  void append_name(std::string& out, std::string_view part) const;   // Of code: `x_` or `X_`, and eight of base 32.
  // `first` and a rest below `count`.
  std::uint64_t number(std::int64_t value, std::uint64_t first, std::uint64_t count) const;

 private:
  using ShortKey = std::array<std::uint8_t, 16>;

  explicit PseudonymKey(const std::array<std::uint8_t, 32>& bytes);

  std::array<std::uint8_t, 32> bytes_;
  ShortKey text_key_{};
  ShortKey name_key_{};
  ShortKey number_key_{};
  std::shared_ptr<PseudonymLog> log_;
};

// What PseudonymKey::append_name() and append_text() write.
bool is_renamed(std::string_view part);
bool is_text_pseudonym(std::string_view text);
// Of any prefix, and renamed parts of code.
std::size_t count_pseudonyms(std::string_view text);

// Recognises what redaction itself writes, which is never learned or changed again.
class ReservedTexts {
 public:
  explicit ReservedTexts(const RuleSet& rules);

  // Masks and pseudonyms, in order and apart.
  void find(std::string_view text, std::vector<Span>& spans) const;

  // Whether `span` lies in a rule's fixed text.
  bool in_fixed_text(std::string_view text, Span span) const;

 private:
  Span pseudonym_at(std::string_view text, std::size_t joint) const;

  std::vector<std::string> prefixes_{"user", "host", "text"};
  std::vector<std::string> fixed_texts_;
  bool renames_code_ = false;
};

// In spans that are in order and apart.
inline auto first_ending_after(const std::vector<Span>& spans, std::size_t position) {
  return std::partition_point(spans.begin(), spans.end(), [&](Span span) { return span.end <= position; });
}

}  // namespace jfr::filters
