#include "libjfr/io/chunk_cutter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "libjfr/io/decoders.hpp"
#include "libjfr/io/input_limits.hpp"
#include "libjfr/io/unpack.hpp"
#include "libjfr/io/zip.hpp"

namespace jfr {
namespace {

// How far into a file that starts wrongly we look for a sign that it is a recording after all.
constexpr std::uint64_t foreign_search_size = 32 << 20;

std::string describe(const Location& where, const std::string& text) { return DamagedRecording(where, text).what(); }

}  // namespace

ChunkCutter::ChunkCutter(std::unique_ptr<Window> window, std::string name, bool salvage, ChunkLedger& ledger)
    : window_(std::move(window)), name_(std::move(name)), salvage_(salvage), ledger_(ledger) {}

std::optional<RawChunk> ChunkCutter::next() try {
  if (delivered_ < ledger_.chunks.size()) {
    replay(ledger_.chunks[delivered_]);
  } else {
    if (!ledger_.complete) find_chunk();
    if (ledger_.complete) return std::nullopt;
  }
  const ChunkHeader header = ledger_.chunks[delivered_++].header;
  RawChunk chunk = chunk_here(header, window_->hold());
  window_->skip(header.size);
  ++number_;
  open_chunk_ = header.state != 0 ? std::optional(header) : std::nullopt;
  if (expands_too_far(window_->position(), stored_position(), max_file_expansion))
    throw ExpansionError(max_file_expansion);
  return chunk;
} catch (const ExpansionError& error) {
  throw Error(describe(here(), error.what()));
}

RawChunk ChunkCutter::chunk_here(const ChunkHeader& header, std::shared_ptr<const void> owner) {
  return {header, window_->peek(header.size).first(header.size), std::move(owner), here()};
}

void ChunkCutter::unpack_layers() {
  if (std::exchange(unpacked_, true)) return;
  for (int layers = 0; find_codec(window_->peek(Codec::magic_size)) != nullptr; ++layers) {
    if (layers == max_compression_layers)
      throw Error(fmt::format("{}: more than {} layers of compression; unpack it first", name_, layers));
    window_ = unpack(std::move(window_));
  }
}

void ChunkCutter::replay(const ChunkLedger::Entry& entry) {
  number_ = entry.number;
  for (;;) {
    try {
      if (try_replay(entry)) return;
    } catch (const UnpackError&) {
      if (salvage_) continue;  // The first reading met it too.
    }
    throw Error(name_ + ": the file changed between two readings of it");
  }
}

// Moves to the entry's chunk, and tells whether it is still there. Only an open chunk's header may have changed.
bool ChunkCutter::try_replay(const ChunkLedger::Entry& entry) {
  unpack_layers();
  while (window_->position() < entry.offset && !window_->peek(1).empty())
    window_->skip(std::min<std::uint64_t>(entry.offset - window_->position(), window_->peek(1).size()));
  if (window_->peek(entry.header.size).size() < entry.header.size) return false;
  const ChunkHeader now = read_frame(*window_).header;
  return entry.header.state != 0 ? now.start_nanos == entry.header.start_nanos : now.encode() == entry.header.encode();
}

// Enters the next chunk in the ledger and leaves the window at its start, or marks the ledger complete.
void ChunkCutter::find_chunk() {
  for (bool found = false; !found;) {
    try {
      unpack_layers();
      // What follows an open chunk was written after its last flush, unless it is another chunk.
      if (open_chunk_ && !starts_with_magic(window_->peek(ChunkHeader::magic.size()))) search_header(open_chunk_);
      open_chunk_.reset();
      if (loss_) search_header(std::nullopt);
      if (window_->peek(1).empty()) break;
      found = try_chunk();
    } catch (const UnpackError& error) {
      if (!salvage_) throw DamagedRecording(here(), error.what());
      note(describe(here(), fmt::format("{}, so values near it may be wrong and chunks missing", error.what())));
      ledger_.lost_chunks = true;
    }
  }
  end_loss();
  ledger_.complete = delivered_ == ledger_.chunks.size();
}

bool ChunkCutter::try_chunk() {
  if (window_->position() == 0 && !salvage_) refuse_foreign_file();
  const Location start = here();
  const ChunkFrame frame = read_frame(*window_);
  try {
    if (frame.unflushed && !loss_) {
      window_->skip(ChunkHeader::encoded_size);
      if (!search_header(frame.header)) {
        note(describe(start, "the chunk is still open and was never flushed, so nothing of it can be read"));
        return false;
      }
    }
    if (!frame.fault.empty()) throw DamagedRecording(start, frame.fault);
    if (salvage_) inspect(frame.header);
  } catch (const DamagedRecording& damage) {
    if (!salvage_) throw;
    if (!loss_) loss_ = {start.offset, damage.what()};
    if (window_->position() == start.offset) window_->skip(1);
    return false;
  }
  end_loss();
  if (frame.header.state != 0) note(describe(here(), "the chunk is still open, and was read up to its last flush"));
  ledger_.chunks.push_back({frame.header, number_, window_->position()});
  return true;
}

void ChunkCutter::inspect(const ChunkHeader& header) {
  const Bytes following = window_->peek(header.size + ChunkHeader::encoded_size).subspan(header.size);
  inspector_.inspect(chunk_here(header, nullptr),
                     following.first(std::min(following.size(), ChunkHeader::encoded_size)));
}

void ChunkCutter::refuse_foreign_file() {
  const Bytes head = window_->peek(ChunkHeader::magic.size());
  if (starts_with_magic(head) || as_text(ChunkHeader::magic).starts_with(as_text(head))) return;
  if (is_zip(head)) throw Error(name_ + ": a zip archive inside another archive; unpack the outer one first");
  if (search_header(std::nullopt, foreign_search_size))
    throw DamagedRecording({name_}, "no chunk header is where one should start");
  throw Error(name_ + ": not a JFR recording, plain or in gzip, zstd, lz4 or zip");
}

// Moves to the next header that is no copy of `open`, or else to the end of the file or past `limit`.
bool ChunkCutter::search_header(const std::optional<ChunkHeader>& open, std::uint64_t limit) {
  const std::uint64_t start = window_->position();
  const std::uint64_t stored_start = stored_position();
  for (std::size_t from = 0; window_->position() < limit; from = 1) {
    const Bytes bytes = window_->peek(ChunkHeader::encoded_size + 1);
    std::size_t at = find_header(bytes, from);
    while (at < bytes.size() && open && is_header_copy(bytes, at, *open)) at = find_header(bytes, at + 1);
    if (at < bytes.size() || bytes.size() <= ChunkHeader::encoded_size) {
      window_->skip(std::min(at, bytes.size()));
      return at < bytes.size();
    }
    window_->skip(bytes.size() - ChunkHeader::encoded_size);
    if (expands_too_far(window_->position() - start, stored_position() - stored_start, max_chunk_expansion))
      throw ExpansionError(max_chunk_expansion);
  }
  return false;
}

void ChunkCutter::end_loss() {
  if (!loss_) return;
  note(fmt::format("{}; lost {} bytes, from offset {} to {}", loss_->report, window_->position() - loss_->offset,
                   loss_->offset, window_->position()));
  ledger_.lost_chunks = true;
  loss_.reset();
  ++number_;
}

void ChunkCutter::note(std::string text) {
  if (std::find(ledger_.notes.begin(), ledger_.notes.end(), text) == ledger_.notes.end())
    ledger_.notes.push_back(std::move(text));
}

}  // namespace jfr
