#pragma once

#include <absl/container/node_hash_map.h>

#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "filters/jfrpath/term.hpp"
#include "libjfr/export/json_writer.hpp"

namespace jfr::query {

using jfrpath::Arena;
using jfrpath::Datum;
using jfrpath::Member;
using jfrpath::Object;
using jfrpath::Shape;
using jfrpath::Term;

// What a query reads of structs once they have left their chunk.
struct Reach {
  std::set<std::string, std::less<>> names;
  std::size_t depth = 0;

  void add(const jfrpath::Expression& expression, std::size_t steps_before = 0);
  void add(const Reach& other) {
    names.insert(other.names.begin(), other.names.end());
    depth = std::max(depth, other.depth);
  }
};

// One of a query's recordings.
struct Origin {
  std::size_t index = 0;
  std::string_view name;
};

// One chunk's JSON renderer, made when it is first needed. Threads share it.
class LazyJson {
 public:
  LazyJson(JsonFormat& format, const Chunk& chunk) : format_(format), chunk_(chunk) {}
  JsonChunk& get();
  const Chunk& chunk() const { return chunk_; }

 private:
  JsonFormat& format_;
  const Chunk& chunk_;
  std::once_flag made_;
  std::optional<JsonChunk> json_;
};

// What one thread needs to work on the rows of one chunk, or on rows that have left theirs.
class RowContext {
 public:
  explicit RowContext(const Reach& reach, LazyJson* json = nullptr, const Origin& origin = {})
      : reach_(reach), json_(json), recording_(origin.index) {
    scratch.recording = origin.name;
  }

  Arena& arena() { return scratch.arena; }
  // Of rows that are still in theirs.
  const Chunk& chunk() const { return json_->chunk(); }
  std::size_t recording_of(const Datum& row) const {
    return json_ == nullptr && row.kind() == Datum::Kind::object ? row.object().recording : recording_;
  }

  // In `convert`'s default shape.
  void put_json(Buffer& out, const Datum& datum);
  // The same, but always an object: a plain value is under "value".
  void put_row_json(Buffer& out, const Datum& row);

  // Of anything but text: bytes that are equal for equal values, in any chunk. They last until the next call.
  std::string_view identity(const Datum& datum);

  // A copy that outlives the row, but still refers to the chunk.
  static Datum hold(const Datum& datum, Arena& arena);
  // A copy that outlives the chunk. A row keeps all its fields. Unless a row is not `shared`, each constant is
  // copied only once, so `arena` must be the same for all calls.
  Datum detach(const Datum& datum, Arena& arena) { return copy_out(datum, {arena, reach_.depth, false, true}); }
  Datum detach_row(const Datum& row, Arena& arena, bool shared);

  jfrpath::Scratch scratch;
  // What is already known of the chunk's constants: their numbers in a KeyTable, which threads they are, and
  // their text in a table.
  absl::flat_hash_map<std::pair<const void*, const Constant*>, std::optional<std::uint32_t>> key_numbers;
  absl::flat_hash_map<const Constant*, Datum> thread_ids;
  absl::node_hash_map<const Constant*, std::string> cells;

 private:
  struct Copying {
    Arena& arena;
    std::size_t depth = 0;
    bool all_fields = false;
    bool shared = false;
  };

  void put_members(Buffer& out, const Datum& row);
  void put_member(Buffer& out, const Member& member);
  Datum copy_out(const Datum& datum, const Copying& copying);
  Datum detach_struct(const Value& value, const Copying& copying);

  const Reach& reach_;
  LazyJson* json_;
  std::size_t recording_;
  std::optional<JsonWriter> writer_;
  Buffer text_;
  absl::flat_hash_map<std::pair<const Constant*, std::size_t>, Datum> detached_;
};

// A stored struct's fields, decoded.
std::span<const Member> fields_of(const Value& value, Arena& arena);

inline bool is_stored_struct(const Datum& datum) { return datum.kind() == Datum::Kind::stored && !datum.is_array(); }

}  // namespace jfr::query
