#include "libjfr/io/chunk_frame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>
#include <utility>

#include "libjfr/encoding/big_endian.hpp"
#include "libjfr/io/decoders.hpp"
#include "libjfr/io/input_limits.hpp"

namespace jfr {
namespace {

constexpr std::size_t legacy_header_size = 16;
constexpr std::size_t legacy_record_header_size = 8;
constexpr std::uint8_t being_rewritten = 255;
constexpr std::uint64_t max_chunk_size = std::uint64_t{1} << 40;

bool is_legacy(Bytes bytes) { return load_big_endian<std::uint32_t>(&bytes[4]) == 9; }

bool is_known_version(const ChunkHeader& header) { return header.major == 1 || header.major == 2; }

// A running JVM rewrites the header at each flush, and marks it while it does.
ChunkHeader read_steady_header(Bytes bytes) {
  ChunkHeader header = ChunkHeader::decode(bytes);
  for (int attempt = 0; attempt < 20; ++attempt) {
    if (header.state == being_rewritten) std::this_thread::sleep_for(std::chrono::microseconds(200));
    std::atomic_thread_fence(std::memory_order_acquire);
    const ChunkHeader earlier = std::exchange(header, ChunkHeader::decode(bytes));
    if (header.state != being_rewritten && header.encode() == earlier.encode()) break;
  }
  return header;
}

// Brings `size` bytes into the window, in steps, so that a compression bomb is noticed before it fills the memory.
std::string load(Window& window, std::uint64_t size) {
  const std::uint64_t stored_before = window.stored_position();
  for (std::uint64_t wanted = std::min(size, free_expansion + 1);; wanted = std::min(size, 2 * wanted)) {
    const std::uint64_t present = window.peek(wanted).size();
    const std::uint64_t stored = window.stored_position() - stored_before;
    if (present < wanted) return fmt::format("the chunk is cut short: {} of its {} bytes are there", present, size);
    if (stored > 0 && expands_too_far(wanted, stored, max_chunk_expansion)) throw ExpansionError(max_chunk_expansion);
    if (wanted == size) return {};
  }
}

ChunkFrame read_legacy_frame(Window& window) {
  ChunkFrame frame{.header = {.major = 0, .minor = 9}};
  const auto metadata_offset = load_big_endian<std::uint64_t>(&window.peek(legacy_header_size)[8]);
  if (metadata_offset < legacy_header_size || metadata_offset > max_chunk_size) {
    frame.fault = metadata_offset == 0 ? "its writer never finished the chunk" : "the metadata offset is impossible";
    return frame;
  }
  frame.fault = load(window, metadata_offset + legacy_record_header_size);
  if (!frame.fault.empty()) return frame;
  const auto metadata_size = load_big_endian<std::uint32_t>(&window.peek(1)[metadata_offset]);
  frame.header.size = metadata_offset + metadata_size;
  frame.fault = metadata_size < legacy_record_header_size ? "the size of the metadata is impossible"
                                                          : load(window, frame.header.size);
  return frame;
}

std::string header_fault(const ChunkHeader& header) {
  const auto inside = [&](std::uint64_t offset) { return offset >= ChunkHeader::encoded_size && offset < header.size; };
  if (!is_known_version(header))
    return fmt::format("format {}.{} is unknown; 0.9, 1.x and 2.x can be read", header.major, header.minor);
  if (header.metadata_offset == 0) return "its writer never finished the chunk, so it has no metadata or constants";
  if ((header.flags & ChunkHeader::varints_flag) == 0)
    return "the header announces fixed-width integers, which no known writer produces";
  if (header.size <= ChunkHeader::encoded_size || header.size > max_chunk_size)
    return fmt::format("the chunk size {} is impossible", header.size);
  if (!inside(header.metadata_offset)) return "the metadata offset is outside the chunk";
  if (header.checkpoint_offset != 0 && !inside(header.checkpoint_offset))
    return "the checkpoint offset is outside the chunk";
  return {};
}

}  // namespace

bool starts_with_magic(Bytes bytes) { return as_text(bytes).starts_with(as_text(ChunkHeader::magic)); }

ChunkFrame read_frame(Window& window) {
  const Bytes bytes = window.peek(ChunkHeader::encoded_size);
  if (find_codec(bytes) != nullptr)
    return {.fault = "compressed data follows plain data; unpack files before joining them"};
  if (!starts_with_magic(bytes) && !as_text(ChunkHeader::magic).starts_with(as_text(bytes)))
    return {.fault = "no chunk header is where one should start"};
  if (bytes.size() >= legacy_header_size && is_legacy(bytes)) return read_legacy_frame(window);
  if (bytes.size() < ChunkHeader::encoded_size)
    return {.fault = fmt::format("the chunk is cut short inside its header, after {} bytes", bytes.size())};
  const ChunkHeader header = read_steady_header(bytes);
  ChunkFrame frame{header, header_fault(header),
                   is_known_version(header) && header.state != 0 && header.metadata_offset == 0};
  if (frame.fault.empty()) frame.fault = load(window, header.size);
  return frame;
}

std::size_t find_header(Bytes bytes, std::size_t from) {
  for (std::size_t at = from; (at = as_text(bytes).find(as_text(ChunkHeader::magic), at)) < bytes.size(); ++at) {
    const Bytes rest = bytes.subspan(at);
    if (rest.size() < ChunkHeader::encoded_size) break;
    const ChunkHeader header = ChunkHeader::decode(rest);
    if ((is_legacy(rest) || is_known_version(header)) && header.size <= max_chunk_size) return at;
  }
  return std::string_view::npos;
}

// A copy is an array of bytes, so its length comes before it.
bool is_header_copy(Bytes bytes, std::size_t at, const ChunkHeader& original) {
  return at > 0 && bytes[at - 1] == ChunkHeader::encoded_size &&
         ChunkHeader::decode(bytes.subspan(at)).start_nanos == original.start_nanos;
}

}  // namespace jfr
