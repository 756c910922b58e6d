#pragma once

#include <deque>
#include <optional>

#include "filters/secrets/literal_set.hpp"
#include "filters/secrets/pattern.hpp"
#include "filters/secrets/value_judge.hpp"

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
  // If not, Goal::values_to_learn finds everything.
  bool finds_identities() const;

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
  std::deque<Pattern> patterns_;
  std::vector<std::size_t> unhinted_patterns_;
  std::array<std::optional<RuleIndex>, 6> shapes_;
  std::vector<Trigger> triggers_;
  LiteralSet trigger_words_;
};

// Runs a detector on one thread. One vector pass looks for all trigger words, and only their rules go further.
class Scanner {
 public:
  enum class Goal : std::uint8_t { everything, values_to_learn };

  Scanner(const Detector& detector, Goal goal) : detector_(detector), goal_(goal), names_(detector.names()) {}

  NameVerdict judge_name(std::string_view name) { return names_.judge(name); }

  // Appends findings, which may overlap.
  void scan(std::string_view text, const TextContext& context, Findings& findings);

 private:
  void scan_syntax(std::string_view text, const TextContext& context, Findings& findings, int decodings_left);
  void follow_triggers(std::string_view text, bool configuration, Findings& findings);
  void scan_identities(std::string_view text, const TextContext& context, Findings& findings) const;
  void scan_jvm_arguments(std::string_view text, Findings& findings);

  const Detector& detector_;
  Goal goal_;
  NameCache names_;
  std::vector<LiteralSet::Match> matches_;
  std::vector<std::size_t> command_ends_;
  std::vector<std::size_t> patterns_;
};

}  // namespace jfr::filters
