#pragma once

#include <deque>
#include <optional>

#include "filters/text/identities.hpp"
#include "filters/text/lender.hpp"
#include "filters/text/marks.hpp"
#include "filters/text/outline.hpp"
#include "filters/text/pattern.hpp"
#include "filters/text/value_judge.hpp"

namespace jfr::filters {

// What the recording says about a text.
struct TextContext {
  enum class Kind : std::uint8_t {
    text,
    name,           // A property's name, whose dots make no host.
    configuration,  // Here, randomness alone makes a secret.
    jvm_arguments,  // Configuration in which every argument starts with a dash, so values may have spaces.
  };
  Kind kind = Kind::text;
  NameVerdict name;  // Of the field or the variable whose whole value the text is.
};

// A rule set's rules for text, compiled. Threads share it.
class Detector {
 public:
  // Keeps a reference to `rules`.
  explicit Detector(const RuleSet& rules);

  const RuleSet& rules() const { return rules_; }
  const ValueWords& words() const { return words_; }
  const NameJudge& names() const { return names_; }
  bool has_rules() const { return !triggers_.empty() || !patterns_.empty() || !rules_.shapes.empty(); }
  // Whether Scanner::scan_shapes() has anything to do.
  bool has_shapes() const {
    return rule_for(Shape::email) || rule_for(Shape::host_name) || rule_for(Shape::ip_address);
  }
  bool is_host_shape(RuleIndex rule) const { return rule == rule_for(Shape::host_name); }

  // All that may lead to a finding other than a shape, in strings without context and in any of their encodings.
  void mark(Bytes stored, Marks& marks) const;

 private:
  friend class Scanner;

  // What a word in a text calls for.
  struct Trigger {
    enum class Kind : std::uint8_t { name, pattern, command, home_folder };
    Kind kind;
    std::size_t index;
    std::string word;
  };

  std::optional<RuleIndex> rule_for(Shape shape) const { return shapes_[static_cast<std::size_t>(shape)]; }

  const RuleSet& rules_;
  ValueWords words_;
  NameJudge names_;
  mutable Lender<NameCache> name_caches_;
  std::deque<Pattern> patterns_;
  std::vector<std::size_t> unhinted_patterns_;
  std::array<std::optional<RuleIndex>, 6> shapes_;
  std::vector<Trigger> triggers_;
  LiteralSet trigger_words_;
  bool needs_trigger_ = true;  // No rule finds anything in plain text without an ASCII trigger word or an `@`.
};

// Runs a detector on one thread. One vector pass looks for all trigger words, and only their rules go further.
class Scanner {
 public:
  enum class Goal : std::uint8_t { everything, values_to_learn };

  Scanner(const Detector& detector, Goal goal)
      : detector_(detector),
        goal_(goal),
        borrowed_(detector.name_caches_.borrow(detector.names_)),
        names_(*borrowed_),
        hosts_(detector.words()) {}

  NameVerdict judge_name(std::string_view name) { return names_.judge(name); }

  // Appends findings, which may overlap.
  void scan(std::string_view text, const TextContext& context, Findings& findings);
  // Only e-mail addresses, hosts and IP addresses, which have no trigger word.
  void scan_shapes(std::string_view text, const TextContext& context, Findings& findings, int decodings_left = 2);

  // The beginning of a text that decides what scan_shapes() finds in it: `https://shop.example/` of a long URL.
  static std::string_view shape_head(std::string_view text, const Outline& outline) {
    if (outline.separators_end == 0) return {};
    const std::size_t name = skip(text, outline.separators_end, [](char c) { return c == '/'; });
    return text.substr(0, skip(text, name, is_name_char) + 2);
  }

  // Whether a stored string has one of the detector's marks. If not, only scan_shapes() can find anything.
  bool is_suspicious(Bytes stored);

 private:
  void scan_syntax(std::string_view text, bool configuration, Findings& findings, int decodings_left);
  void follow_triggers(std::string_view text, bool configuration, Findings& findings);

  bool is_encoded_text(std::string_view value);
  void scan_jvm_arguments(std::string_view text, Findings& findings);

  const Detector& detector_;
  Goal goal_;
  std::shared_ptr<NameCache> borrowed_;
  NameCache& names_;
  HostJudge hosts_;
  std::vector<LiteralSet::Match> matches_;
  std::vector<std::size_t> command_ends_;
  std::vector<std::size_t> patterns_;
};

}  // namespace jfr::filters
