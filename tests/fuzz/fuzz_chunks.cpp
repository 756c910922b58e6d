// Containers, chunk headers, salvage and formats 1.0 to 2.1.

#include <algorithm>
#include <vector>

#include "jfr/detail/chunk_header.hpp"
#include "jfr/detail/record.hpp"
#include "libjfr/encoding/encode.hpp"
#include "libjfr/io/chunk_frame.hpp"
#include "tests/fuzz/invariant.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace jfr::fuzz {
namespace {

// A change of length ruins every size and offset, so this changes one record of the first chunk and mends those.
// Returns nothing if there is no sound chunk to start from.
Buffer with_one_record_changed(Bytes recording, unsigned seed) try {
  if (recording.size() <= ChunkHeader::encoded_size || !starts_with_magic(recording)) return {};
  ChunkHeader header = ChunkHeader::decode(recording);
  if (header.size <= ChunkHeader::encoded_size || header.size > recording.size()) return {};
  std::vector<Record> records;
  for (const Record& record : Records(recording.first(header.size).subspan(ChunkHeader::encoded_size)))
    records.push_back(record);
  const Record& chosen = records[seed % records.size()];

  std::vector<std::uint8_t> payload(chosen.payload_begin, chosen.end);
  payload.resize(payload.size() + 256);
  payload.resize(LLVMFuzzerMutate(payload.data(), chosen.payload().size(), payload.size()));
  Buffer changed;
  put_record(changed, chosen.type_id, payload);
  const std::uint64_t start = chosen.begin - recording.data();
  for (std::uint64_t* offset : {&header.size, &header.checkpoint_offset, &header.metadata_offset}) {
    if (*offset > start) *offset += changed.size() - chosen.size();
  }

  Buffer out;
  out.append(Bytes(header.encode()));
  out.append(recording.first(start).subspan(ChunkHeader::encoded_size));
  out.append(changed.bytes());
  out.append(recording.subspan(start + chosen.size()));
  return out;
} catch (const DecodeError&) {
  return {};
}

}  // namespace
}  // namespace jfr::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  jfr::Buffer padded;
  padded.append(jfr::Bytes(data, size));
  const jfr::Buffer changed =
      seed % 3 == 0 ? jfr::Buffer() : jfr::fuzz::with_one_record_changed(padded.bytes(), seed / 3);
  if (changed.empty() || changed.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  std::copy_n(changed.bytes().begin(), changed.size(), data);
  return changed.size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  jfr::fuzz::check_recording({data, size});
  return 0;
}
