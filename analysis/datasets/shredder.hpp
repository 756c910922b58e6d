#pragma once

#include <optional>
#include <vector>

#include "analysis/datasets/export.hpp"
#include "analysis/datasets/stacks.hpp"

namespace jfr::datasets {

// Whole microseconds, and the nanoseconds after them.
std::pair<std::int64_t, std::int64_t> split_micros(jfrpath::Integer nanos);

// Turns one slice's events of one type into Parquet's leaf columns. The first of those is the recording.
class Shredder {
 public:
  Shredder(const Source& layout, CellMaker& maker, ChunkStacks& stacks);

  void add(const Value& event);
  tables::Batch finish(std::string_view recording) &&;

 private:
  using Levels = tables::Levels;
  using LeafValues = tables::LeafValues;

  // What is known of one of the event's fields and its constants. Events in a row mostly have the same thread.
  struct FieldState {
    bool is_usual_number = false;
    bool is_plain_text = false;
    std::optional<std::uint64_t> key;  // Of the last event.
    std::uint32_t repeats = 0;         // Of it, which the leaves do not have yet.
    absl::flat_hash_map<std::uint64_t, std::size_t> places;
    std::vector<LeafValues::Run> values;  // From a key's place on, one for each leaf.
  };

  std::span<LeafValues> leaves_of(const Source& source) {
    return std::span(batch_.leaves).subspan(source.first_leaf, source.leaves);
  }
  bool put_usual_number(const Source& source, std::uint64_t stored, const Chunk& chunk);
  bool put_inline_text(const Source& source, const StoredString& string);
  bool put_known(const Source& source, FieldState& known, std::uint64_t key);
  void remember(const Source& source, FieldState& known, std::uint64_t key);
  void settle(const Source& source, FieldState& known);

  // `levels` are those of what is around the value, which is within `lists` lists.
  void put(const Source& source, const Datum& value, Levels levels, std::uint8_t lists);
  void put_list(const Source& source, const Datum& value, Levels levels, std::uint8_t lists);
  void put_nulls(const Source& source, Levels levels);
  void put_leaf(const Source& source, const Datum& value, Levels levels);
  std::int64_t text_index(const Source& source, const Datum& value, LeafValues& leaf);
  std::int64_t keep_text(const Source& source, const Datum& value, LeafValues& leaf);
  void spend(std::size_t bytes);

  const Source& layout_;
  CellMaker& maker_;
  ChunkStacks& stacks_;
  tables::Batch batch_;
  std::vector<FieldState> fields_;  // By member of the layout.
  absl::flat_hash_map<std::pair<const LeafValues*, const Constant*>, std::int64_t> texts_;
  std::string text_scratch_;
  const std::uint8_t* event_ = nullptr;
  std::int64_t last_ticks_ = -1;  // A time makes two columns.
  std::int64_t last_nanos_ = 0;
  std::size_t spent_ = 0;
};

}  // namespace jfr::datasets
