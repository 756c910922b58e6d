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
  const auto changed = [&] { return Error(name_ + ": the file changed between two readings of it"); };
  number_ = entry.number;
  for (Bytes bytes;;) try {
      unpack_layers();
      const std::uint64_t gap = entry.offset - window_->position();
      bytes = window_->peek(gap > 0 ? 1 : entry.header.size);
      if (bytes.empty()) throw changed();
      if (gap > 0) {
        window_->skip(std::min<std::uint64_t>(gap, bytes.size()));
        continue;
      }
      const ChunkFrame now = entry.header.state == 0 ? read_frame(*window_) : ChunkFrame{entry.header};
      if (bytes.size() < entry.header.size || now.header.encode() != entry.header.encode()) throw changed();
      return;
    } catch (const UnpackError&) {
      if (!salvage_) throw changed();
    }
}

// Enters the next chunk in the ledger and leaves the window at its start, or marks the ledger complete.
void ChunkCutter::find_chunk() {
  for (bool found = false; !found;) try {
      unpack_layers();
      // What follows an open chunk was written after its last flush, unless it is another chunk.
      if (open_chunk_ && !starts_with_magic(window_->peek(ChunkHeader::magic.size())))
        search_header(open_chunk_->start_nanos);
      open_chunk_.reset();
      if (loss_) search_header(std::nullopt);
      if (window_->peek(1).empty()) break;
      found = try_chunk();
    } catch (const UnpackError& error) {
      if (!salvage_) throw DamagedRecording(here(), error.what());
      note(describe(here(), fmt::format("{}, so values near it may be wrong and chunks missing", error.what())));
      ledger_.lost_chunks = true;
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
      if (!search_header(frame.header.start_nanos)) {
        note(describe(start, "the chunk is still open and was never flushed, so nothing of it can be read"));
        return false;
      }
    }
    if (!frame.fault.empty()) throw DamagedRecording(start, frame.fault);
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

void ChunkCutter::refuse_foreign_file() {
  const Bytes head = window_->peek(ChunkHeader::magic.size());
  if (starts_with_magic(head) || as_text(ChunkHeader::magic).starts_with(as_text(head))) return;
  if (is_zip(head)) throw Error(name_ + ": a zip archive inside another archive; unpack the outer one first");
  if (search_header(std::nullopt, foreign_search_size))
    throw DamagedRecording({name_}, "no chunk header is where one should start");
  throw Error(name_ + ": not a JFR recording, plain or in gzip, zstd, lz4 or zip");
}

// Each flush leaves a copy of the header inside its chunk, which `ignored_start` tells from a new chunk.
bool ChunkCutter::search_header(std::optional<std::int64_t> ignored_start, std::uint64_t limit) {
  const std::uint64_t start = window_->position();
  const std::uint64_t stored_start = stored_position();
  while (window_->position() < limit) {
    const Bytes bytes = window_->peek(ChunkHeader::encoded_size);
    if (bytes.size() < ChunkHeader::encoded_size) {
      window_->skip(bytes.size());
      break;
    }
    if (looks_like_header(bytes) && ChunkHeader::decode(bytes).start_nanos != ignored_start) return true;
    const std::size_t found = as_text(bytes).find(as_text(ChunkHeader::magic), 1);
    window_->skip(std::min(found, bytes.size() - ChunkHeader::magic.size()));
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
