#pragma once

#include <absl/container/flat_hash_map.h>

#include <atomic>
#include <deque>
#include <map>
#include <string>

#include "filters/text/detector.hpp"

namespace jfr::filters {

// Values that rules found, in the order of finding, each once.
class Candidates {
 public:
  struct Origin {
    RuleIndex rule = 0;
    Subject subject = Subject::secret;
    Spread spread = Spread::unless_ordinary;
    bool masked = false;
    std::uint32_t place = 0;  // The caller's number for it.
  };
  struct Entry {
    std::string value;
    Origin origin;
  };

  void add(std::string_view value, Origin origin);
  void add(const Candidates& later);

  const std::deque<Entry>& entries() const { return entries_; }
  std::size_t memory() const { return memory_; }

 private:
  std::deque<Entry> entries_;
  absl::flat_hash_map<std::pair<std::string_view, Subject>, Entry*> index_;
  std::size_t memory_ = 0;
};

// Why a value goes only where it is named.
enum class Ordinary : std::uint8_t { no, too_short, short_number, common_word, word_of_code };

// Values that go wherever they appear. They are sought in decoded text, so their escapes and encodings need no list.
class KnownValues {
 public:
  struct Value {
    std::string text;
    RuleIndex rule = 0;
    Subject subject = Subject::secret;
    bool any_case = false;
    bool whole_word = false;
    bool spares_code = false;  // It stays as a part of a dotted name.
    bool in_base64 = false;    // It is what base 64 makes of a value at one of three offsets, and takes its whole run.
    std::uint32_t origin = 0;  // Of a listed value, its index in the list.
  };
  struct Exemption {
    RuleIndex rule;
    std::uint32_t place;
    Ordinary reason;

    auto operator<=>(const Exemption&) const = default;
  };

  KnownValues() = default;
  // What was learned. `code` holds the recording's class, method, package, type and field names, a line for each.
  KnownValues(const Candidates& candidates, std::string_view code, const Lexicon& words, bool masked_only = false);
  // The user's own, which have no exemption. Each item has the readings of one line of a list.
  KnownValues(const std::vector<std::vector<std::string>>& listed, RuleIndex rule);

  bool empty() const { return values_.empty(); }
  const std::deque<Value>& values() const { return values_; }
  Needs needs() const;

  // The text must have `read_padding`. `matches` is scratch space. With `counts`, was_found() learns of each.
  void find(std::string_view text, Findings& findings, std::vector<LiteralSet::Match>& matches,
            bool counts = true) const;

  // Whether find() has met a listed value.
  bool was_found(std::size_t origin) const { return found_[origin]; }
  // How many learned values are ordinary text, and those of them that were masked.
  const std::map<Exemption, std::uint64_t>& exemptions() const { return exemptions_; }
  const std::vector<std::string>& masked_only_where_named() const { return masked_only_where_named_; }

 private:
  void add(Value value);
  void index();

  std::deque<Value> values_;
  LiteralSet texts_;  // Tagged with the value's index.
  std::unique_ptr<std::atomic<bool>[]> found_;
  std::map<Exemption, std::uint64_t> exemptions_;
  std::vector<std::string> masked_only_where_named_;
};

}  // namespace jfr::filters
