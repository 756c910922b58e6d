#pragma once

#include <array>

#include "filters/redaction/chunk_redactor.hpp"

namespace jfr::filters {

// Redacts events and constants on one thread. Its counts reach the report when it is destroyed.
class RecordRedactor : public RecordEditor {
 public:
  explicit RecordRedactor(ChunkRedactor& chunk);
  RecordRedactor(const RecordRedactor&) = delete;
  ~RecordRedactor() override { shared_.redaction().count(replaced_, remaining_); }

  void edit_event(const Type& type, const std::uint8_t* record, Bytes payload, Edits& edits) override;
  void edit_constant(const Type& type, const Constant& constant, Edits& edits) override {
    edit(type, constant.value(), edits);
  }
  void verify(Bytes records) override;

  // Counts what the policy would change in a text that belongs to no field.
  void examine(std::string_view text, PlaceIndex place);

 private:
  void edit(const Type& type, Bytes bytes, Edits& edits);
  void edit_shapes(const StoredText& stored, Scrutiny scrutiny, Edits& edits);
  void apply(const BoundRule& rule, const Type& type, Bytes bytes, Edits& edits);
  bool redact_leaf(const Value& value, const Field* field, Bytes stored, RuleIndex rule, Edits& edits);
  void edit_text(const StoredText& stored, Scrutiny scrutiny, Edits& edits);
  void store(std::string_view text, const Field* field, Bytes stored, Edits& edits);
  void store_key(std::uint64_t key, Bytes stored, Edits& edits);
  void count_replacement(RuleIndex rule, PlaceIndex place);
  void note_remaining(std::string_view text, PlaceIndex place);

  ChunkRedactor& shared_;
  const Chunk& chunk_;
  const LiteralSet& watched_;
  bool spares_code_;
  bool has_shapes_;
  std::shared_ptr<TextRedactor> borrowed_;
  TextRedactor& texts_;
  std::array<Sieve, 2> sieves_;                // For known values alone, and for full scrutiny.
  std::vector<const std::uint8_t*> redacted_;  // The fields of the current record that field rules have claimed.
  std::vector<LiteralSet::Match> matches_;
  std::string scratch_;
  Buffer key_;
  jfrpath::Scratch path_scratch_;
  Counts replaced_;
  Counts remaining_;
  // Entries of replaced_, by place. A field is mostly changed by the same rule in event after event.
  std::array<Counts::value_type*, 16> recent_counts_{};
};

}  // namespace jfr::filters
