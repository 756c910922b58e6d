#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jfr::filters {

// What takes a value's place. A number becomes 0 whichever it is.
struct Replacement {
  enum class Kind { mask, text, pseudonym };

  Kind kind = Kind::mask;
  std::string text;
};

// `[REDACTED]`
inline Replacement mask() { return {}; }
inline Replacement replace_with(std::string text) { return {Replacement::Kind::text, std::move(text)}; }
// `PREFIX-` and a keyed hash, so that equal values stay equal.
inline Replacement pseudonym(std::string prefix) { return {Replacement::Kind::pseudonym, std::move(prefix)}; }

// What to redact. Files are read at once, and throw jfr::Error; mistakes in rules are thrown when the policy is used.
class Policy {
 public:
  static Policy none() { return Policy("none"); }
  static Policy secrets() { return Policy("secrets"); }
  static Policy strict() { return Policy("strict"); }
  static Policy sealed() { return Policy("sealed"); }
  // One of those four.
  explicit Policy(std::string_view name);

  // The text of a built-in policy's rule file.
  static std::string built_in_rules(std::string_view name);

  Policy& add_rule_file(const std::filesystem::path& file);
  // `origin` stands for the file's name in messages.
  Policy& add_rules(std::string toml, std::string origin = "rules");

  // Switches off the built-in rules with this id.
  Policy& without(std::string id);

  // Globs for packages and classes: those that a seal keeps besides its own list, and those that any policy renames.
  Policy& keep_code(std::string glob);
  Policy& hide_code(std::string glob);

  // A JfrPath to a field of events or constants: `jdk.SocketRead[port=5432]/host`, `cp/java.lang.Thread/javaName`.
  Policy& redact(std::string path, Replacement replacement = mask());

  // A literal value to remove from every text, code included.
  Policy& remove(std::string value);
  // One such value on each line.
  Policy& remove_listed(const std::filesystem::path& file);

  // Makes pseudonyms the same in every run. It takes at least 16 bytes; without one, each run draws its own.
  Policy& set_key(std::string key);
  Policy& read_key(const std::filesystem::path& file);

  const std::string& name() const { return name_; }
  // Whether it leaves every recording as it is.
  bool empty() const { return rule_files_.empty() && fields_.empty() && values_.empty() && hidden_code_.empty(); }

 private:
  friend class Redactor;

  struct RuleFile {
    std::string text;
    std::string origin;
    bool built_in = false;
  };

  std::string name_;
  std::vector<RuleFile> rule_files_;
  std::vector<std::pair<std::string, Replacement>> fields_;
  std::vector<std::vector<std::string>> values_;  // For each, the ways to read it.
  std::vector<std::string> value_origins_;        // File and line, if it has those.
  std::vector<std::string> removed_rules_;
  std::vector<std::string> kept_code_;
  std::vector<std::string> hidden_code_;
  std::optional<std::string> key_;
};

}  // namespace jfr::filters
