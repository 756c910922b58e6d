#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <string>

#include "filters/text/marks.hpp"
#include "filters/text/secret_set.hpp"
#include "filters/text/word_set.hpp"

namespace jfr::filters {

// Values that rules found, in the order of finding, each once.
class Candidates {
 public:
  struct Origin {
    RuleIndex rule;
    Subject subject;
    Spread spread;
    std::uint32_t place;  // The caller's number for it.
  };

  void add(std::string_view value, Origin origin);
  void add(const Candidates& later);
  // Tagged with their rules.
  std::vector<LiteralSet::Literal> literals() const;
  std::size_t memory() const { return memory_; }

 private:
  friend class KnownValues;

  struct Entry {
    std::string value;
    Origin origin;
  };

  std::deque<Entry> entries_;
  absl::flat_hash_map<std::pair<std::string_view, Subject>, Entry*> index_;
  std::size_t memory_ = 0;
};

// Why a value goes only where it is named.
enum class Ordinary : std::uint8_t { no, too_short, short_number, common_word, word_of_code };

// What was learned from one recording, to be replaced wherever it appears.
class KnownValues {
 public:
  struct Exemption {
    RuleIndex rule;
    std::uint32_t place;
    Ordinary reason;

    auto operator<=>(const Exemption&) const = default;
  };

  KnownValues() = default;
  // `code` holds the recording's class, method, package, type and field names, with line ends between them.
  KnownValues(const Candidates& candidates, std::string_view code, const ValueWords& words);

  bool empty() const { return secrets_.empty() && identities_.empty(); }
  // Secrets in every encoding, and users and hosts. The bytes must have `read_padding`.
  void mark(Bytes stored, Marks& marks) const;
  const SecretSet& secrets() const { return secrets_; }
  // Finds users and hosts, as whole words. `matches` is scratch space.
  void find_identities(std::string_view text, Findings& findings, std::vector<LiteralSet::Match>& matches) const;

  // How many values are ordinary text.
  const std::map<Exemption, std::uint64_t>& exemptions() const { return exemptions_; }

 private:
  SecretSet secrets_;
  LiteralSet identities_;
  bool ascii_identities_ = true;                     // Then every encoding stores them alike.
  std::vector<Candidates::Entry> identity_entries_;  // By tag.
  std::map<Exemption, std::uint64_t> exemptions_;
};

}  // namespace jfr::filters
