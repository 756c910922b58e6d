#include "filters/redaction/redaction.hpp"

#include <fmt/core.h>

#include "filters/redaction/metadata_texts.hpp"
#include "filters/redaction/record_editor.hpp"

namespace jfr::filters {
namespace {

using RowKey = std::tuple<std::string, std::string, std::string>;

std::vector<RedactionReport::Row> sorted_rows(const std::map<RowKey, std::uint64_t>& counts) {
  std::vector<RedactionReport::Row> rows;
  rows.reserve(counts.size());
  for (const auto& [key, count] : counts) rows.push_back({std::get<0>(key), std::get<1>(key), count, std::get<2>(key)});
  return rows;
}

std::string reason_text(Ordinary reason) {
  switch (reason) {
    case Ordinary::too_short: return "too short";
    case Ordinary::short_number: return "a short number";
    case Ordinary::common_word: return "a common word";
    default: return "a word of the recording's code";
  }
}

// A hidden class also goes by its simple name, in threads' names for one. Only a name of several words that no other
// class has is sure to mean it.
void add_hidden_classes(const CompiledPolicy& policy, Notes& notes) {
  std::map<std::string_view, bool> hidden;
  for_each_run(
      notes.code, [](char c) { return c != '\n'; },
      [&](Span line) {
        const std::string_view name = line.of(notes.code);
        const std::size_t begin = name.find_last_of("/.") + 1;
        const std::string_view simple = Span{begin, skip(name, begin, in_code_part)}.of(name);
        if (begin == 0 || is_one_of(name[0], "([") || !is_upper(char_at(simple, 0)) || Words(simple).size() < 2 ||
            is_renamed(simple))
          return;
        hidden.try_emplace(simple, true).first->second &= policy.seal.hides_code(name);
      });
  for (const auto& [name, is_hidden] : hidden)
    if (is_hidden) notes.candidates.add(name, {.rule = policy.rules.renaming_rule, .subject = Subject::code});
}

KnownValues learned_from(const CompiledPolicy& policy, Notes& notes) {
  if (policy.seal.renames() && !policy.seal.seals()) add_hidden_classes(policy, notes);
  // A seal gives the others a pseudonym as a part of their whole text.
  return {notes.candidates, notes.code, policy.text.words, policy.seal.seals()};
}

LiteralSet literals_of(const Candidates& candidates) {
  std::vector<LiteralSet::Literal> literals;
  literals.reserve(candidates.entries().size());
  for (const auto& [value, origin] : candidates.entries()) literals.push_back({value, origin.rule});
  return LiteralSet(literals);
}

std::unique_ptr<const Sieve> sieve_of(const CompiledPolicy& policy, const KnownValues& learned) {
  if (!policy.sifts || (learned.empty() && policy.text.listed.empty())) return nullptr;
  const std::array needs{learned.needs(), policy.text.listed.needs()};
  return std::make_unique<Sieve>(std::vector{&needs[0], &needs[1]});
}

}  // namespace

void Notes::add(const Notes& later) {
  candidates.add(later.candidates);
  redacted_fields.add(later.redacted_fields);
  for_each_run(
      later.code, [](char c) { return c != '\n'; },
      [&](Span line) { add_code(line.of(later.code), TextHash{}(line.of(later.code))); });
}

void Notes::add_code(std::string_view name, std::uint64_t hash) {
  if (code_hashes.insert(hash).second) code.append(name).push_back('\n');
}

Knowledge::Knowledge(const CompiledPolicy& policy, Notes notes)
    : warnings(notes.code.empty() ? std::vector<std::string>()
                                  : check_hidden_code(policy.rules.hidden_code, notes.code)),
      learned(learned_from(policy, notes)),
      redacted_fields(literals_of(notes.redacted_fields)),
      verifier(policy, learned),
      sieve(sieve_of(policy, learned)) {
  policy.text.key.conceal_in_log(learned.masked_only_where_named());
}

Redaction::Redaction(std::shared_ptr<const CompiledPolicy> policy)
    : policy_(std::move(policy)),
      field_rules_(*policy_),
      tools_([this] { return std::make_unique<TextTools>(*policy_, *knowledge_); }) {
  for (const DropRule& rule : policy_->rules.drop_events)
    drop_filters_.push_back(
        std::make_shared<TypeFilter>(FilterList{.excludes = true, .items = {rule.glob}, .origin = rule.origin + ":"}));
}

std::optional<RecordSieve> Redaction::sieve_for(const Chunk& chunk) const {
  if (!policy_->sifts) return {};
  return RecordSieve(policy_->text.sieve, knowledge_->sieve.get(), verdicts_.find(identity_of(chunk)), chunk.bytes());
}

// Both readings get the same bytes, or the run fails. A copy with its fields in another order has another size.
std::string Redaction::identity_of(const Chunk& chunk) {
  const Location& place = chunk.location();
  return fmt::format("{}{} {} {} {}", as_text(chunk.header().encode()), chunk.bytes().size(), place.chunk, place.offset,
                     place.file);
}

std::unique_ptr<ChunkEditor> Redaction::bind(const Chunk& chunk) {
  return std::make_unique<ChunkRedactor>(*this, chunk);
}

std::shared_ptr<const Redaction::EditedMetadata> Redaction::edited_metadata(const Metadata& metadata) {
  return edited_metadata_.get(metadata, [&] {
    EditedMetadata result;
    const auto changes = [tools = borrow_tools()](std::string_view text) {
      return tools->texts.redact(text, {}).changes();
    };
    const auto stays = [&] {
      const auto facts = policy_->facts(metadata);
      Sieve::Scratch scratch;
      if (policy_->sifts && (!knowledge_->sieve || knowledge_->sieve->sift(facts->settled.bytes(), scratch) == 0))
        return std::ranges::none_of(facts->unsettled, changes);
      return std::ranges::none_of(metadata.tree().strings, changes);
    };
    if (!policy_->seal.renames() && stays()) return result;
    ElementTree tree;
    tree.root = metadata.tree().root;
    edit_elements(tree, policy_->places.of("metadata"), result.replaced);
    if (!result.replaced.empty()) result.body = std::make_shared<Buffer>(encode_elements(tree.root));
    return result;
  });
}

void Redaction::edit_elements(ElementTree& tree, PlaceIndex place, Counts& replaced, bool renames) {
  const std::shared_ptr<TextTools> tools = borrow_tools();
  const auto replace = policy_->seal.seals() ? TextRedactor::Replace::masks_only : TextRedactor::Replace::all;
  for (const RuleIndex rule : redact_elements(tree, tools->texts, replace)) ++replaced[{rule, place}];
  if (const std::size_t count = renames && policy_->seal.renames() ? tools->sealer.seal_metadata(tree) : 0; count > 0)
    replaced[{policy_->rules.renaming_rule, place}] += count;
}

void Redaction::count(const Counts& replaced, const Counts& remaining) {
  const std::lock_guard lock(mutex_);
  for (const auto& [key, count] : replaced) replaced_[key] += count;
  for (const auto& [key, count] : remaining) remaining_[key] += count;
}

RedactionReport Redaction::report() const {
  const auto row_key = [&](RuleIndex rule, PlaceIndex place, std::string reason) {
    return RowKey(policy_->rules.rules[rule].id, policy_->without_listed(policy_->places.name(place)),
                  std::move(reason));
  };
  const auto rows = [&](const Counts& counts) {
    std::map<RowKey, std::uint64_t> named;
    for (const auto& [key, count] : counts) named[row_key(key.first, key.second, "")] += count;
    return sorted_rows(named);
  };
  std::map<RowKey, std::uint64_t> ordinary;
  for (const auto& [key, count] : knowledge_->learned.exemptions())
    ordinary[row_key(key.rule, key.place, reason_text(key.reason))] += count;

  const std::lock_guard lock(mutex_);
  RedactionReport report{rows(replaced_), sorted_rows(ordinary), rows(remaining_), field_rules_.warnings()};
  report.warnings.insert(report.warnings.end(), knowledge_->warnings.begin(), knowledge_->warnings.end());
  for (const Rule& rule : policy_->rules.rules)
    if (rule.from_user) report.idle_rules.insert(rule.id);
  for (const RedactionReport::Row& row : report.replaced) report.idle_rules.erase(row.rule);
  return report;
}

}  // namespace jfr::filters
