#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <string_view>
#include <vector>

#include "filters/text/literal_set.hpp"
#include "filters/text/rules.hpp"
#include "filters/text/text_cache.hpp"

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
  bool compound = false;       // It has several words, so it is an identifier and no word of a sentence.
  bool kept = false;           // A rule says to leave its value alone.
  bool published = false;      // A commit, a checksum: random, yet no secret.
  bool version = false;        // Or a serial number: what looks like an address is none.
  bool explains = false;       // An option of this name says what its value is.
  bool command_line = false;   // Its value is one.
  bool authorization = false;  // Its value starts with a scheme, whether we know that or not.
  bool numbers = false;        // A number goes too.

  // Equal for equal verdicts.
  std::uint64_t identity() const {
    std::uint64_t bits = rule;
    for (const int choice : {static_cast<int>(certainty), static_cast<int>(confidence), static_cast<int>(subject)})
      bits = bits << 3 | choice;
    for (const bool flag :
         {by_glob, compound, kept, published, version, explains, command_line, authorization, numbers})
      bits = bits << 1 | static_cast<unsigned>(flag);
    return bits;
  }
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

  // No rule takes a name unless it holds one of these, in some letter case.
  const std::vector<std::string>& telling_words() const { return telling_words_; }
  const LiteralSet& telling_set() const { return telling_set_; }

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
    bool explains = false;
  };
  struct Glob {
    std::string pattern;
    int name_rule;
  };

  std::vector<Meaning> terms(const Words& words) const;
  void read_unknown_word(std::string_view word, std::vector<Meaning>& terms) const;
  Certainty certainty_of(const std::vector<Meaning>& terms, std::size_t index) const;
  NameVerdict verdict_of(int name_rule, Certainty certainty) const;
  NameVerdict best_rule(std::string_view name, const std::vector<Meaning>& meanings) const;
  void add_telling_word(const std::vector<std::string>& parts);

  const RuleSet& rules_;
  absl::flat_hash_map<std::string, Meaning> meanings_;
  std::vector<Glob> endings_;
  std::vector<Glob> globs_;
  std::vector<std::string> kept_;
  std::vector<std::string> command_lines_;
  std::vector<std::string> telling_words_;
  LiteralSet telling_set_;
};

// Remembers one thread's verdicts.
class NameCache {
 public:
  explicit NameCache(const NameJudge& judge) : judge_(judge) {}
  NameVerdict judge(std::string_view name);

 private:
  const NameJudge& judge_;
  TextCache<NameVerdict> verdicts_;
};

}  // namespace jfr::filters
