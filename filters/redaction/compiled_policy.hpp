#pragma once

#include "filters/jfrpath/syntax.hpp"
#include "filters/redaction/object_pool.hpp"
#include "filters/redaction/text_layout.hpp"
#include "filters/text/text_redactor.hpp"
#include "libjfr/reading/metadata_memo.hpp"

namespace jfr::filters {

// What a policy makes of one metadata, whatever recording that is in.
struct MetadataFacts {
  TextLayout layout;
  std::string code;       // The names of types and fields, a line for each.
  Candidates candidates;  // What its strings teach.
  // Its strings, by what TextRedactor::learn() said of them. The settled ones are joined.
  Buffer settled;
  std::vector<std::string_view> unsettled;
};

// All that recordings share in a run.
struct CompiledPolicy {
  CompiledPolicy(RuleSet rule_set, PseudonymKey key, KnownValues listed, bool uses_sieve);

  std::shared_ptr<const MetadataFacts> facts(const Metadata& metadata) const;
  // For the first reading, when nothing has been learned yet. Call its begin_round().
  std::shared_ptr<TextRedactor> borrow_reader() const { return readers_.borrow(); }
  // For reports and messages: a listed value can be in the name of a type or a file.
  std::string without_listed(std::string_view message) const;

  const RuleSet rules;
  const TextRules text;
  const SealList seal;
  const bool sifts;                          // If not, every text takes the plain path.
  std::vector<jfrpath::Selector> selectors;  // One for each field rule.
  mutable Places places;

 private:
  const KnownValues nothing_learned_;
  mutable ObjectPool<TextRedactor> readers_;
  mutable MetadataMemo<MetadataFacts> facts_;
};

// What a text's slot and, in a pair, its name say about it.
TextContext context_of(const StoredText& stored, std::string_view name, TextRedactor& texts);

}  // namespace jfr::filters
