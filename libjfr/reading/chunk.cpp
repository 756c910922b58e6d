#include "jfr/detail/chunk.hpp"

#include <algorithm>
#include <functional>

#include "libjfr/legacy/translate.hpp"
#include "libjfr/reading/checkpoint.hpp"
#include "libjfr/reading/chunk_source.hpp"
#include "libjfr/reading/pool_index.hpp"
#include "libjfr/reading/unwritten_fields.hpp"

namespace jfr {
namespace {

const std::uint8_t* first_wrong_size(Bytes records) {
  const std::uint8_t* next = records.data();
  try {
    for (const Record& record : Records(records)) next = record.end;
  } catch (const DecodeError&) {
    return next;
  }
  return nullptr;
}

// A value that overruns its record is reported at that record's end at the latest.
const Type* event_type_at(const Chunk& chunk, const std::uint8_t* at) try {
  for (const Record& record : Records(chunk.body())) {
    if (record.begin < at && at <= record.end) return chunk.metadata().event_type(record.type_id);
  }
  return nullptr;
} catch (const DecodeError&) {
  return nullptr;
}

}  // namespace

Chunk::Chunk(RawChunk raw)
    : header_(raw.header),
      bytes_(raw.bytes),
      owner_(std::move(raw.owner)),
      location_(std::move(raw.location)),
      from_file_(!raw.made_here) {
  try {
    if (header_.major == 0) {
      std::shared_ptr<const Buffer> translation = raw.translation != nullptr ? *raw.translation : nullptr;
      if (!translation) translation = std::make_shared<const Buffer>(translate_legacy_chunk(bytes_));
      if (raw.translation != nullptr) *raw.translation = translation;
      bytes_ = translation->bytes();
      header_ = ChunkHeader::decode(bytes_);
      owner_ = translation;
      translated_ = true;
      from_file_ = false;
    }
    index();
  } catch (const DecodeError& error) {
    throw locate(error);
  }
}

Chunk::~Chunk() = default;

void Chunk::index() {
  metadata_record_ = record_at(header_.metadata_offset, Record::metadata_id, "the header does not lead to metadata");
  metadata_ = Metadata::of(metadata_body(metadata_record_));
  index_constants();
  if (auto mended = from_file_ ? without_unwritten_fields(*this) : nullptr) {
    pools_.reset();
    metadata_ = std::move(mended);
    index_constants();
  }
}

void Chunk::index_constants() {
  auto pools = std::make_unique<PoolIndex>(*metadata_);
  std::vector<Record> chain;
  std::uint64_t chained_bytes = 0;
  for (std::uint64_t offset = header_.checkpoint_offset; offset != 0;) {
    chain.push_back(record_at(offset, Record::checkpoint_id, "the chain of checkpoints is broken"));
    chained_bytes += chain.back().size();
    if (chained_bytes > bytes_.size()) throw_decode_error(chain.back().begin, "the chain of checkpoints loops");
    pools->add(chain.back());
    const std::uint64_t delta = CheckpointHeader(chain.back()).delta;
    if (delta == 0) break;
    offset += delta;
    if (offset == 0) throw_decode_error(chain.back().begin, "the chain of checkpoints is broken");
  }
  pools_ = std::move(pools);

  checkpoints_ = std::move(chain);
  std::sort(checkpoints_.begin(), checkpoints_.end(),
            [](const Record& left, const Record& right) { return left.begin < right.begin; });
}

Record Chunk::record_at(std::uint64_t offset, std::uint64_t type_id, const char* cause) const {
  if (offset < ChunkHeader::encoded_size || offset >= bytes_.size()) throw_decode_error(bytes_.data(), cause);
  const Record record = Record::read(&bytes_[offset], bytes_.data() + bytes_.size());
  if (record.type_id != type_id) throw_decode_error(record.begin, cause);
  return record;
}

bool Chunk::is_separator() const {
  if (checkpoints_.size() != 1) return false;
  const Record& checkpoint = checkpoints_.front();
  const CheckpointHeader fields(checkpoint);
  return fields.duration == CheckpointHeader::separator_mark && fields.pool_count == 0 &&
         checkpoint.size() + metadata_record_.size() == body().size() && checkpoint.end == metadata_record_.begin;
}

DamagedRecording Chunk::locate(const DecodeError& error) const {
  const std::less<> before;
  if (before(error.at(), bytes_.data()) || before(bytes_.data() + bytes_.size(), error.at())) {
    return {location_, error.what()};
  }
  const std::uint8_t* wrong_size = pools_ ? first_wrong_size(body()) : nullptr;
  const Type* type = pools_ && wrong_size != error.at() ? event_type_at(*this, error.at()) : nullptr;
  std::string cause = type != nullptr ? in_event(error.what(), type->name) : error.what();
  if (!from_file_) return {location_, cause};

  const auto offset_of = [&](const std::uint8_t* at) { return location_.offset + (at - bytes_.data()); };
  // A wrong size often shows first as a value that makes no sense.
  if (wrong_size != nullptr && wrong_size != error.at()) {
    cause += ", and the record at offset " + std::to_string(offset_of(wrong_size)) + " has a wrong size";
  }
  return {{location_.file, location_.chunk, offset_of(error.at())}, cause};
}

void check_chunk(const Chunk& chunk) {
  try {
    auto checkpoint = chunk.checkpoints().begin();
    for (const Record& record : Records(chunk.body())) {
      if (checkpoint != chunk.checkpoints().end() && checkpoint->begin < record.end) {
        if (checkpoint->begin != record.begin) throw_decode_error(record.begin, "a record has a wrong size");
        ++checkpoint;
      }
      if (const Type* type = chunk.metadata().event_type(record.type_id))
        walk(*type, record.payload(), SkipEverything{});
    }
  } catch (const DecodeError& error) {
    throw chunk.locate(error);
  }
}

Bytes metadata_body(const Record& record) {
  Cursor cursor(record.payload());
  cursor.skip_varints(3);
  return cursor.rest();
}

}  // namespace jfr
