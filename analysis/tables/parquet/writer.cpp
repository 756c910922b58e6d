// The ids of fields and the values of enumerations are those of parquet.thrift.

#include "analysis/tables/parquet/writer.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>

#include "analysis/tables/parquet/thrift.hpp"
#include "libjfr/pipeline/parallel_for.hpp"

namespace jfr::tables {
namespace {

using enum ThriftStruct::Type;

constexpr std::string_view magic = "PAR1";
constexpr std::size_t row_group_rows = 1 << 20;
constexpr std::size_t row_group_bytes = 24 << 20;  // In memory.
constexpr std::size_t file_bytes = 1 << 30;
constexpr std::size_t footer_bytes = 1 << 20;

constexpr int optional = 1;
constexpr int repeated = 2;
constexpr int zstd = 6;

int physical_type(ColumnType type) {
  switch (type) {
    case ColumnType::boolean: return 0;
    case ColumnType::float32: return 4;
    case ColumnType::float64: return 5;
    case ColumnType::text: return 6;
    case ColumnType::wide_integer: return 7;
    default: return 2;
  }
}

// The older `converted_type`, and then `logicalType`.
void put_meaning(ThriftStruct& element, ColumnType type) {
  constexpr int decimal_digits = 20;
  if (type == ColumnType::text) {
    element.int32(6, 0);
    element.nested(10).nested(1);
  } else if (type == ColumnType::list) {
    element.int32(6, 3);
    element.nested(10).nested(3);
  } else if (type == ColumnType::wide_integer) {
    element.int32(6, 5);
    element.int32(7, 0);
    element.int32(8, decimal_digits);
  } else if (type == ColumnType::unsigned_integer) {
    element.int32(6, 14);
  } else if (type == ColumnType::timestamp) {
    // In microseconds and UTC. Spark refuses nanoseconds.
    element.int32(6, 10);
    ThriftStruct logical = element.nested(10);
    ThriftStruct timestamp = logical.nested(8);
    timestamp.field(1, yes);
    timestamp.nested(2).nested(2);
  }
}

}  // namespace

ParquetWriter::ParquetWriter(const Column& schema, Opener open)
    : open_(std::move(open)), waiting_(count_leaves(schema)) {
  {
    ThriftStruct root(schema_);
    root.bytes(4, "schema");
    root.int32(5, std::ssize(schema.members));
    ++schema_elements_;
  }
  describe_members(schema, {});
}

void ParquetWriter::describe_members(const Column& column, const Leaf& place) {
  absl::flat_hash_map<std::string, int> uses;
  for (const Column& member : column.members) {
    std::string name = member.name.empty() ? "_" : member.name;
    for (int count = 0; (count = ++uses[absl::AsciiStrToLower(name)]) > 1;) name += "_" + std::to_string(count);
    Leaf inner = place;
    inner.path.push_back(name);
    describe(member, std::move(inner));
  }
}

void ParquetWriter::describe(const Column& column, Leaf place) {
  place.type = column.type;
  ++place.deepest.definition;
  ++schema_elements_;
  {
    ThriftStruct element(schema_);
    if (column.members.empty()) element.int32(1, physical_type(column.type));
    if (column.type == ColumnType::wide_integer) element.int32(2, std::ssize(wide_integer_bytes(0)));
    element.int32(3, optional);
    element.bytes(4, place.path.back());
    if (!column.members.empty()) element.int32(5, std::ssize(column.members));
    put_meaning(element, column.type);
  }
  if (column.members.empty()) return leaves_.push_back(std::move(place));
  if (column.type == ColumnType::list) {
    ThriftStruct element(schema_);
    element.int32(3, repeated);
    element.bytes(4, place.path.emplace_back("list"));
    element.int32(5, 1);
    ++schema_elements_;
    ++place.deepest.definition;
    ++place.deepest.repetition;
  }
  describe_members(column, place);
}

void ParquetWriter::append(const Batch& rows) {
  for (std::size_t at = 0; at < leaves_.size(); ++at) waiting_.leaves[at].append(rows.leaves[at]);
  waiting_.rows += rows.rows;
  waiting_bytes_ += rows.bytes();
  if (waiting_.rows >= row_group_rows || waiting_bytes_ >= row_group_bytes) flush();
}

void ParquetWriter::flush() {
  constexpr std::size_t worth_sharing = 256 << 10;
  if (waiting_.rows == 0) return;
  const Batch rows = std::exchange(waiting_, Batch(leaves_.size()));
  if (waiting_bytes_ >= row_group_bytes) {
    for (std::size_t at = 0; at < leaves_.size(); ++at) waiting_.leaves[at].reserve_like(rows.leaves[at]);
  }
  std::vector<ColumnChunk> chunks(leaves_.size());
  const auto encode = [&](std::size_t at) {
    chunks[at] = encode_pages(rows.leaves[at], leaves_[at].type, leaves_[at].deepest);
  };
  if (std::exchange(waiting_bytes_, 0) >= worth_sharing) {
    parallel_for(chunks.size(), encode);
  } else {
    for (std::size_t at = 0; at < chunks.size(); ++at) encode(at);
  }

  if (offset_ == 0) write(magic);
  {
    ThriftStruct group(row_groups_);
    group.list_of(1, structure, chunks.size());
    std::size_t uncompressed = 0;
    for (std::size_t at = 0; at < chunks.size(); ++at) {
      put_column_chunk(leaves_[at], chunks[at]);
      write(chunks[at].pages.text());
      uncompressed += chunks[at].uncompressed_size;
    }
    group.int64(2, static_cast<std::int64_t>(uncompressed));
    group.int64(3, static_cast<std::int64_t>(rows.rows));
  }
  rows_ += rows.rows;
  ++row_group_count_;
  if (offset_ >= file_bytes || row_groups_.size() >= footer_bytes) end_file();
}

// For pages that are written next.
void ParquetWriter::put_column_chunk(const Leaf& leaf, const ColumnChunk& chunk) {
  const auto number = [](std::size_t count) { return static_cast<std::int64_t>(count); };
  ThriftStruct column(row_groups_);
  column.int64(2, 0);
  ThriftStruct metadata = column.nested(3);
  metadata.int32(1, physical_type(leaf.type));
  std::vector encodings{Encoding::run_length, chunk.encoding};
  if (chunk.dictionary_size > 0) encodings.push_back(Encoding::plain);
  metadata.list_of(2, i32, encodings.size());
  for (const Encoding encoding : encodings) put_zigzag(row_groups_, static_cast<int>(encoding));
  metadata.list_of(3, binary, leaf.path.size());
  for (const std::string& name : leaf.path) put_sized(row_groups_, name);
  metadata.int32(4, zstd);
  metadata.int64(5, number(chunk.values));
  metadata.int64(6, number(chunk.uncompressed_size));
  metadata.int64(7, number(chunk.pages.size()));
  metadata.int64(9, number(offset_ + chunk.dictionary_size));
  if (chunk.dictionary_size > 0) metadata.int64(11, number(offset_));
  ThriftStruct statistics = metadata.nested(12);
  statistics.int64(3, number(chunk.nulls));
  if (!chunk.range) return;
  statistics.bytes(5, chunk.range->second);
  statistics.bytes(6, chunk.range->first);
}

void ParquetWriter::write(std::string_view bytes) {
  if (offset_ == 0) files_.push_back(open_(files_.size()));
  files_.back()->write(as_bytes(bytes));
  offset_ += bytes.size();
}

void ParquetWriter::end_file() {
  Buffer footer;
  {
    ThriftStruct file(footer);
    file.int32(1, 1);
    file.list_of(2, structure, schema_elements_).append(schema_.text());
    file.int64(3, static_cast<std::int64_t>(std::exchange(rows_, 0)));
    file.list_of(4, structure, std::exchange(row_group_count_, 0)).append(std::exchange(row_groups_, {}).text());
    file.bytes(6, "jfr-tool version " JFR_VERSION " (build release)");
    // Without an order for each column, readers ignore the statistics.
    file.list_of(7, structure, leaves_.size());
    for (std::size_t left = leaves_.size(); left > 0; --left) ThriftStruct(footer).nested(1);
  }
  const auto size = static_cast<std::uint32_t>(footer.size());
  footer.append(std::string_view(reinterpret_cast<const char*>(&size), sizeof size));
  footer.append(magic);
  write(footer.text());
  offset_ = 0;
}

void ParquetWriter::commit() {
  flush();
  if (files_.empty()) write(magic);
  if (offset_ > 0) end_file();
  for (const auto& file : std::exchange(files_, {})) file->commit();
}

}  // namespace jfr::tables
