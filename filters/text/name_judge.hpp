#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <string_view>
#include <vector>

#include "filters/text/rules.hpp"

namespace jfr::filters {

// How much a name says about its value. The less it says, the more the value itself must look like a secret.
enum class Certainty : std::uint8_t {
  none,
  described,  // `token.type`: the name is about a secret.
  weak,       // `partnerKey`: it ends in a word with many meanings.
  qualified,  // `PASSWORD_REPLICA`: unknown words follow the telling one.
  named,      // `DB_PASSWORD`
  listed,     // A rule gives this very name.
};

struct NameVerdict {
  Certainty certainty = Certainty::none;
  Confidence confidence = Confidence::low;
  Subject subject = Subject::secret;
  RuleIndex rule = 0;
  bool by_glob = false;
  bool compound = false;   // It has several words, so it is an identifier and no word of a sentence.
  bool kept = false;       // A rule says to leave its value alone.
  bool published = false;  // A commit, a checksum: random, yet no secret.
  bool version = false;
};

// The lower-case words of a name: `spring.datasource.hikariAPIKey2` has spring, datasource, hikari, api and key.
class Words {
 public:
  explicit Words(std::string_view name);

  std::size_t size() const { return ends_.size(); }
  // `count` words from `first`, with nothing between them.
  std::string_view joined(std::size_t first, std::size_t count = 1) const;
  std::string_view all() const { return letters_; }

 private:
  std::string letters_;
  std::vector<std::size_t> ends_;
};

class NameJudge {
 public:
  explicit NameJudge(const RuleSet& rules);

  NameVerdict judge(std::string_view name) const;

  // Every name that has a verdict contains one of these, in some letter case.
  const std::vector<std::string>& triggers() const { return triggers_; }

 private:
  static constexpr int no_rule = -1;

  // What a word, or a phrase without its separators, means in a name.
  struct Meaning {
    int name_rule = no_rule;
    bool harmless = false;
    bool descriptive = false;
    bool neutral = false;
    bool is_switch = false;
    bool published = false;
  };
  struct Glob {
    std::string pattern;
    int name_rule;
  };

  std::vector<Meaning> terms(const Words& words) const;
  void read_unknown_word(std::string_view word, std::vector<Meaning>& terms) const;
  Certainty certainty_of(const std::vector<Meaning>& terms, std::size_t index) const;
  NameVerdict verdict_of(int name_rule, Certainty certainty) const;
  void add_trigger(std::vector<std::string> parts);

  const RuleSet& rules_;
  absl::flat_hash_map<std::string, Meaning> meanings_;
  std::vector<Glob> endings_;
  std::vector<Glob> globs_;
  std::vector<std::string> kept_;
  std::vector<std::string> triggers_;
};

}  // namespace jfr::filters
