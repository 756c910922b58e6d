#include "libjfr/io/salvage.hpp"

#include <fmt/core.h>

#include "jfr/detail/chunk.hpp"
#include "libjfr/io/chunk_frame.hpp"
#include "libjfr/io/input_limits.hpp"
#include "libjfr/legacy/translate.hpp"
#include "libjfr/reading/lost_records.hpp"
#include "libjfr/reading/walk.hpp"
#include "libjfr/writing/chunk_copy.hpp"

namespace jfr {
namespace {

constexpr std::uint64_t smallest_metadata = 32;

// Rules out the header copies inside a chunk at no cost, since their offsets count from elsewhere.
bool leads_to_metadata(const RawChunk& candidate) {
  if (candidate.header.major == 0) return true;
  Cursor cursor(candidate.bytes.subspan(candidate.header.metadata_offset));
  if (cursor.remaining() < smallest_metadata) return false;
  const std::uint64_t size = cursor.varint();
  return cursor.varint() == Record::metadata_id && size >= smallest_metadata && size <= candidate.bytes.size();
}

// A chunk that was cut short takes the start of the next one for its own end.
bool swallows_a_header(const RawChunk& candidate, Bytes following) {
  const Bytes both(candidate.bytes.data(), candidate.bytes.size() + following.size());
  for (std::size_t at = 1; (at = find_header(both, at)) < candidate.bytes.size(); ++at)
    if (!is_header_copy(both, at, candidate.header)) return true;
  return false;
}

RecordFit::Kind fit_of(const Record& record, const Metadata& metadata) try {
  if (!record.is_event()) return RecordFit::exact;
  const Type* type = metadata.event_type(record.type_id);
  const bool fills = type != nullptr && walk(*type, record.payload(), SkipEverything{}).empty();
  return fills ? RecordFit::exact : RecordFit::unexplained;
} catch (const DecodeError&) {
  return RecordFit::broken;
}

SalvagedChunk salvage_legacy_records(const RawChunk& damaged) try {
  SalvagedChunk salvaged{damaged};
  const auto copy = std::make_shared<const Buffer>(salvage_legacy_chunk(damaged.bytes, salvaged.lost));
  salvaged.copy.header.size = copy->size();
  salvaged.copy.bytes = copy->bytes();
  salvaged.copy.owner = copy;
  return salvaged;
} catch (const DecodeError& error) {
  throw DamagedRecording(damaged.location, error.what());
}

}  // namespace

SalvagedChunk salvage_records(const RawChunk& damaged) {
  if (damaged.header.major == 0) return salvage_legacy_records(damaged);
  const Chunk chunk(damaged);
  std::vector<const std::uint8_t*> known_starts{chunk.metadata_record().begin};
  for (const Record& checkpoint : chunk.checkpoints()) known_starts.push_back(checkpoint.begin);
  std::vector<Bytes> lost = lost_records(chunk.body(), std::move(known_starts), [&](Bytes rest) -> RecordFit {
    const Record record = *Records(rest).begin();
    return {record.size(), fit_of(record, chunk.metadata())};
  });
  return {copy_without(chunk, lost), std::move(lost)};
}

std::optional<std::string> SalvageInspector::inspect(const RawChunk& candidate, Bytes following) {
  const Location& where = candidate.location;
  if (!leads_to_metadata(candidate)) throw DamagedRecording(where, "the header does not lead to metadata");
  inspected_bytes_ += candidate.bytes.size();
  if (expands_too_far(inspected_bytes_, where.offset + candidate.bytes.size(), max_salvage_overlap))
    throw Error(where.file + ": too many overlapping chunk headers to salvage anything");
  try {
    check_chunk(Chunk(candidate));
  } catch (const DamagedRecording& damage) {
    if (swallows_a_header(candidate, following)) throw;
    const SalvagedChunk salvaged = salvage_records(candidate);
    check_chunk(Chunk(salvaged.copy));
    std::uint64_t bytes = 0;
    for (const Bytes gap : salvaged.lost) bytes += gap.size();
    return fmt::format("{}; lost {} bytes in {} place(s), and kept the rest of the chunk", damage.what(), bytes,
                       salvaged.lost.size());
  }
  // It still decodes if it lost only the text at its very end.
  if (!following.empty() && !starts_with_magic(following) && swallows_a_header(candidate, following))
    throw DamagedRecording(where, "the chunk is cut short by the next one");
  return std::nullopt;
}

}  // namespace jfr
