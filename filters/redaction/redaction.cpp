#include "filters/redaction/redaction.hpp"

#include <fmt/core.h>

#include "filters/redaction/chunk_redactor.hpp"
#include "filters/redaction/metadata_texts.hpp"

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

}  // namespace

Redaction::Redaction(std::shared_ptr<const CompiledPolicy> policy)
    : policy_(std::move(policy)), field_rules_(*policy_) {
  for (const DropRule& rule : policy_->rules.drop_events)
    drop_filters_.push_back(
        std::make_shared<TypeFilter>(FilterList{.excludes = true, .items = {rule.glob}, .origin = rule.origin + ":"}));
}

std::unique_ptr<ChunkEditor> Redaction::bind(const Chunk& chunk) {
  return std::make_unique<ChunkRedactor>(*this, chunk);
}

std::shared_ptr<const Redaction::EditedMetadata> Redaction::edited_metadata(const Metadata& metadata) {
  return edited_metadata_.get(metadata, [&] {
    EditedMetadata result;
    TextRedactor texts(policy_->text, lessons_.known);
    const auto facts = policy_->facts(metadata);
    if (facts->suspects.empty() && !texts.holds_known_value(facts->strings)) return result;
    ElementTree tree;
    tree.root = metadata.tree().root;
    const PlaceIndex place = policy_->places.of("metadata");
    for (const RuleIndex rule : redact_elements(tree, texts)) ++result.replaced[{rule, place}];
    if (!result.replaced.empty()) result.body = std::make_shared<Buffer>(encode_elements(tree.root));
    return result;
  });
}

void Redaction::count(const Counts& replaced, const Counts& remaining) {
  const std::lock_guard lock(mutex_);
  for (const auto& [key, count] : replaced) replaced_[key] += count;
  for (const auto& [key, count] : remaining) remaining_[key] += count;
}

RedactionReport Redaction::report() const {
  TextRedactor texts(policy_->text, lessons_.known);
  const auto row_key = [&](RuleIndex rule, PlaceIndex place, std::string reason) {
    // A listed value can be in a type's name.
    const std::string name = policy_->places.name(place);
    return RowKey(policy_->rules.rules[rule].id, texts.redact(name, {}, Scrutiny::listed).value_or(name),
                  std::move(reason));
  };
  const auto rows = [&](const Counts& counts) {
    std::map<RowKey, std::uint64_t> named;
    for (const auto& [key, count] : counts) named[row_key(key.first, key.second, "")] += count;
    return sorted_rows(named);
  };
  std::map<RowKey, std::uint64_t> ordinary;
  for (const auto& [key, count] : lessons_.known.exemptions())
    ordinary[row_key(key.rule, key.place, reason_text(key.reason))] += count;

  const std::lock_guard lock(mutex_);
  RedactionReport report{rows(replaced_), sorted_rows(ordinary), rows(remaining_), field_rules_.warnings()};
  for (const Rule& rule : policy_->rules.rules)
    if (rule.from_user) report.idle_rules.insert(rule.id);
  for (const RedactionReport::Row& row : report.replaced) report.idle_rules.erase(row.rule);
  return report;
}

}  // namespace jfr::filters
