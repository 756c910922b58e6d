#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What rule files say, as plain data. docs/rules.md describes each key.
namespace jfr::filters {

inline constexpr std::string_view mask_text = "[REDACTED]";

struct Action {
  enum class Kind : std::uint8_t { mask, text, pseudonym, rename };  // The last is for code, part by part.
  Kind kind = Kind::mask;
  std::string text;  // The fixed text, or the pseudonym's prefix; without one, `user` or `host` as fits.
};

// What a rule's values are.
enum class Subject : std::uint8_t {
  secret,
  secret_list,  // `name=value` pairs, as in a Cookie header.
  user,
  host,
  home,  // A folder whose last part names a user.
  code,  // A hidden name. No rule file gives this.
};

constexpr bool is_identity(Subject subject) { return subject >= Subject::user; }

// How surely a word in a name announces a secret: `key`, `token`, `password`.
enum class Confidence : std::uint8_t { low, medium, high };

using RuleIndex = std::uint16_t;

struct Rule {
  std::string id;  // For reports.
  Subject subject = Subject::secret;
  Action action;
  bool everywhere = true;  // Its values are learned, and replaced wherever else they appear.
  bool from_user = false;  // It is in a rule file that is not built in.
};

struct NameRule {
  RuleIndex rule = 0;
  Confidence confidence = Confidence::high;
  std::vector<std::string> words;
  std::vector<std::string> endings;
  std::vector<std::string> globs;
  bool numbers = false;  // It also takes fields that hold a number.
};

struct PatternRule {
  RuleIndex rule = 0;
  std::string regex;
  std::string origin;  // File and line.
};

struct TokenRule {
  RuleIndex rule = 0;
  std::vector<std::string> prefixes;
  std::string signs;  // What a token may hold besides letters, digits, `_` and `-`.
};

// A message that quotes data: `lead`, then any text up to `middle` if there is one, the data, and `trailer`.
struct QuoteRule {
  RuleIndex rule = 0;
  std::string lead;
  std::string middle;
  std::string trailer;
  bool spares_names = false;  // What it quotes may be a keyword or a column, which stays.
};

struct CommandRule {
  RuleIndex rule = 0;
  std::vector<std::string> programs;
  std::string subcommand;
  std::vector<std::string> options;           // The value is attached or is the next argument.
  std::vector<std::string> attached_options;  // The value is attached.
  std::string after;                          // The secret is what follows this in the value.
};

// Turns on a detector that is written in code.
struct ShapeRule {
  RuleIndex rule = 0;
  std::size_t detector = 0;  // Among shape_detectors().
};

// How a field's text is read. Where several rules name a field, the last of these wins.
enum class Reading : std::uint8_t {
  text,
  name,           // The name in a pair. No rule gives this.
  error,          // It may repeat any input.
  configuration,  // Here, a shorter run counts as generated, and a vague name as secret.
  command_line,   // Configuration in which only plainly harmless words stay.
  code,           // Only listed values go.
};

struct ReadingRule {
  Reading reading = Reading::text;
  std::vector<std::string> fields;  // TYPE/FIELD globs.
  std::vector<std::string> names;   // Globs for the names of variables and properties.
};

struct FieldRule {
  RuleIndex rule = 0;
  std::string path;
  bool optional = false;
  bool portable = false;  // It is meant for many JDKs, so its type may be undeclared.
  std::string origin;
};

// What a sealed recording may keep. filters/policies/sealed.toml explains each list.
struct SealRules {
  bool is_on = false;
  std::vector<std::string> types;
  std::vector<std::string> constants;
  std::vector<std::string> reports;
  std::vector<std::string> options;
  std::vector<std::string> properties;
  std::vector<std::string> described_properties;
  std::vector<std::string> threads;
  std::vector<std::string> code;
  std::vector<std::string> generated;
  std::vector<std::string> libraries;
  std::vector<std::string> words;
};

struct DropRule {
  std::string glob;
  std::string origin;
};

// The word lists that tell secrets from their look-alikes. The built-in rule files explain each.
enum class WordList : std::uint8_t {
  harmless,
  descriptive,
  neutral,
  switches,
  published,
  explaining,  // For names.
  settings,
  choices,
  prose,
  common,
  schemes,
  standards,
  extensions,
  packages,
  domains,
  public_hosts,
  host_labels,
  ports,
  code_parts,
  code_words,
  data,
  complaints,
  dictionary,
};
inline constexpr std::array<std::string_view, 23> word_list_keys{
    "harmless",    "descriptive", "neutral",    "switches",   "published",  "explaining", "settings",  "choices",
    "prose",       "common",      "schemes",    "standards",  "extensions", "packages",   "domains",   "public_hosts",
    "host_labels", "ports",       "code_parts", "code_words", "data",       "complaints", "dictionary"};

class Vocabulary {
 public:
  std::vector<std::string>& operator[](WordList list) { return lists_[static_cast<std::size_t>(list)]; }
  const std::vector<std::string>& operator[](WordList list) const { return lists_[static_cast<std::size_t>(list)]; }

 private:
  std::array<std::vector<std::string>, word_list_keys.size()> lists_;
};

// Masks what lies past a limit of decoding.
inline constexpr RuleIndex limit_rule = 0;

struct RuleSet {
  std::vector<Rule> rules{{.id = "limit"}};
  std::vector<NameRule> names;
  std::vector<PatternRule> patterns;
  std::vector<TokenRule> tokens;
  std::vector<QuoteRule> quotes;
  std::vector<CommandRule> commands;
  std::vector<ShapeRule> shapes;
  std::vector<FieldRule> fields;
  std::vector<ReadingRule> readings;
  std::vector<std::string> keep_names;
  std::vector<DropRule> drop_events;
  Vocabulary vocabulary;
  SealRules seal;
  std::vector<std::string> hidden_code;  // Globs.
  RuleIndex renaming_rule = 0;           // Only if there is hidden code, or a seal.
};

}  // namespace jfr::filters
