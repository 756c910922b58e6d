#pragma once

#include <deque>
#include <optional>

#include "filters/text/decoding.hpp"
#include "filters/text/text_rules.hpp"

namespace jfr::filters {

// Finds and replaces on one thread.
class TextRedactor {
 public:
  // Without a sieve, every detector reads every text. It keeps references to all three.
  TextRedactor(const TextRules& rules, const KnownValues& learned, const Sieve* sieve)
      : rules_(rules), learned_(learned), sieve_(sieve), names_(rules.names) {}

  struct Result {
    std::string text;                // Only if it changes. Redacting it again changes nothing.
    std::vector<RuleIndex> applied;  // One for each replacement.

    bool changes() const { return !applied.empty(); }
  };
  enum class Replace : std::uint8_t { all, masks_only };

  // A result lives until the next call.
  const Result& redact(std::string_view text, const TextContext& context, Replace replace = Replace::all);

  // Adds the values in a text that are to be sought everywhere. Returns whether the text is settled: redact() will
  // then leave it as it is, unless a known value stands plainly in it.
  bool learn(std::string_view text, const TextContext& context, std::uint32_t place, Candidates& candidates);
  // Before learning into other candidates than the last.
  void begin_round() { ++round_; }

  // What a rule makes of a whole value; nothing if that is a replacement already.
  std::optional<std::string_view> replace(std::string_view value, RuleIndex rule);

  NameVerdict judge_name(std::string_view name);

 private:
  struct Lesson {
    std::vector<Candidates::Entry> values;
    std::uint64_t round = 0;  // In which they were last added.
    bool settled = false;
  };

  void rewrite(std::string_view text, const TextContext& context, Replace replace, Result& result);
  void find(std::string_view text, const TextContext& context);
  void find_in_layer(const DecodedText& layer, const TextContext& context, int depth);
  void run_detectors(std::string_view text, const TextContext& context, DetectorSet wanted);
  void find_behind_escapes(std::string_view text, const DecodedText& decoded, const TextContext& context, int depth);
  void find_in_base64(std::string_view text, int depth);
  DecodedText& new_layer();
  void spare_reserved(std::string_view text, Replace replace);
  void join_overlaps(std::string_view text);
  bool masks(const Finding& finding) const {
    return rules_.rules.rules[finding.rule].action.kind == Action::Kind::mask;
  }
  void append_replacement(std::string& out, std::string_view value, RuleIndex rule, Subject subject);

  const TextRules& rules_;
  const KnownValues& learned_;
  const Sieve* sieve_;
  NameCache names_;
  Findings findings_;
  Findings others_;
  std::deque<DecodedText> layers_;  // Of the current text, which its findings point into.
  std::size_t layers_used_ = 0;
  int deepest_layer_ = 0;
  std::vector<Span> reserved_;
  std::vector<LiteralSet::Match> matches_;
  Sieve::Scratch sieve_scratch_;
  std::string rewritten_;
  std::uint64_t round_ = 1;
  TextCache<Result> results_;
  TextCache<Lesson> lessons_;
  TextCache<std::string> pseudonyms_;
};

}  // namespace jfr::filters
