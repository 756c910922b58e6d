#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What rule files say, as plain data. docs/rules.md describes each key.
namespace jfr::filters {

inline constexpr std::string_view mask_text = "[REDACTED]";

struct Action {
  enum class Kind : std::uint8_t { mask, text, pseudonym };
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
};

struct PatternRule {
  RuleIndex rule = 0;
  std::string regex;
  std::vector<std::string> hints;
  std::string origin;  // File and line.
};

struct CommandRule {
  RuleIndex rule = 0;
  std::vector<std::string> programs;
  std::string subcommand;
  std::vector<std::string> options;           // The value is attached or is the next argument.
  std::vector<std::string> attached_options;  // The value is attached.
  std::string after;                          // The secret is what follows this in the value.
};

enum class Shape : std::uint8_t { url_password, random_value, email, ip_address, host_name, home_folder };

struct ShapeRule {
  RuleIndex rule = 0;
  Shape shape = Shape::url_password;
};

struct FieldRule {
  RuleIndex rule = 0;
  std::string path;
  bool optional = false;
  bool portable = false;  // It is meant for many JDKs, so its type may be undeclared.
  std::string origin;
};

struct DropRule {
  std::string glob;
  std::string origin;
};

// Word lists that tell secrets from their look-alikes.
struct Vocabulary {
  std::vector<std::string> harmless;
  std::vector<std::string> descriptive;
  std::vector<std::string> neutral;
  std::vector<std::string> switches;
  std::vector<std::string> published;
  std::vector<std::string> settings;
  std::vector<std::string> prose;
  std::vector<std::string> common;
  std::vector<std::string> domains;
  std::vector<std::string> public_hosts;
};

struct RuleSet {
  std::vector<Rule> rules;
  std::vector<NameRule> names;
  std::vector<PatternRule> patterns;
  std::vector<CommandRule> commands;
  std::vector<ShapeRule> shapes;
  std::vector<FieldRule> fields;
  std::vector<std::string> keep_names;
  std::vector<DropRule> drop_events;
  std::vector<std::string> configuration;  // TYPE/FIELD.
  Vocabulary vocabulary;
};

}  // namespace jfr::filters
