#include "libjfr/io/chunk_cutter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "libjfr/io/decoders.hpp"
#include "libjfr/io/input_limits.hpp"
#include "libjfr/io/unpack.hpp"
#include "libjfr/io/zip.hpp"
#include "libjfr/model/quirks.hpp"

namespace jfr {
namespace {

// How far into a file that starts wrongly we look for a sign that it is a recording after all.
constexpr std::uint64_t foreign_search_size = 32 << 20;

// Lost bytes are shown in pieces of about this size. The overlap keeps any text of a usual length whole in one.
constexpr std::size_t lost_piece_size = 4 << 20;
constexpr std::size_t lost_piece_overlap = 64 << 10;

std::string describe(const Location& where, const std::string& text) { return DamagedRecording(where, text).what(); }

}  // namespace

ChunkCutter::ChunkCutter(std::unique_ptr<Window> window, std::string name, bool salvage, ChunkLedger& ledger,
                         LostBytes on_lost)
    : window_(std::move(window)),
      name_(std::move(name)),
      salvage_(salvage),
      ledger_(ledger),
      on_lost_(salvage ? std::move(on_lost) : nullptr) {}

std::optional<RawChunk> ChunkCutter::next() try {
  if (delivered_ < ledger_.chunks.size()) {
    replay(ledger_.chunks[delivered_]);
  } else if (!ledger_.complete) {
    find_chunk();
  } else if (on_lost_) {
    replay_end();
  }
  show_passed_over();
  if (delivered_ == ledger_.chunks.size()) return std::nullopt;
  const ChunkLedger::Entry& entry = ledger_.chunks[delivered_++];
  const ChunkHeader& header = entry.header;
  RawChunk chunk = chunk_here(header, window_->hold());
  if (entry.has_lost_records) {
    SalvagedChunk salvaged = salvage_records(chunk);
    if (on_lost_) std::ranges::for_each(salvaged.lost, on_lost_);
    chunk = std::move(salvaged.copy);
  }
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
    window_ = unpack(std::move(window_), ledger_.skipped);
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
  pass_over_to(entry.offset);
  if (window_->peek(entry.header.size).size() < entry.header.size) return false;
  const ChunkHeader now = read_frame(*window_).header;
  return entry.header.state != 0 ? now.start_nanos == entry.header.start_nanos : now.encode() == entry.header.encode();
}

void ChunkCutter::replay_end() {
  for (bool reached = false; !reached;) {
    try {
      pass_over_to(ledger_.end);
      reached = true;
    } catch (const UnpackError&) {
      continue;  // The first reading met it too.
    }
  }
}

void ChunkCutter::pass_over_to(std::uint64_t offset) {
  unpack_layers();
  while (window_->position() < offset && !window_->peek(1).empty())
    pass_over(std::min<std::uint64_t>(offset - window_->position(), window_->peek(1).size()));
}

// Moves past bytes that belong to no chunk.
void ChunkCutter::pass_over(std::size_t count) {
  for (Bytes rest = window_->peek(count).first(count); on_lost_ && !rest.empty();) {
    if (passed_over_.size() == lost_piece_size) {
      on_lost_(passed_over_.bytes());
      std::ranges::copy(passed_over_.bytes().last(lost_piece_overlap), passed_over_.data());
      passed_over_.truncate(lost_piece_overlap);
    }
    const std::size_t taken = std::min(rest.size(), lost_piece_size - passed_over_.size());
    passed_over_.append(rest.first(taken));
    rest = rest.subspan(taken);
  }
  window_->skip(count);
}

void ChunkCutter::show_passed_over() {
  if (!passed_over_.empty()) on_lost_(passed_over_.bytes());
  passed_over_.clear();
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
  ledger_.end = window_->position();
}

bool ChunkCutter::try_chunk() {
  if (window_->position() == 0 && !salvage_) refuse_foreign_file();
  const Location start = here();
  const ChunkFrame frame = read_frame(*window_);
  if (quirks::is_header_only(frame.header.size, frame.header.state) && frame.header.major != 0 && !loss_) {
    pass_over(ChunkHeader::encoded_size);
    ++number_;
    return false;
  }
  std::optional<std::string> lost_records;
  try {
    if (frame.unflushed && !loss_) {
      pass_over(ChunkHeader::encoded_size);
      if (!search_header(frame.header)) {
        note(describe(start, "the chunk is still open and was never flushed, so nothing of it can be read"));
        return false;
      }
    }
    if (!frame.fault.empty()) throw DamagedRecording(start, frame.fault);
    if (salvage_) lost_records = inspect(frame.header);
  } catch (const DamagedRecording& damage) {
    if (!salvage_) throw;
    if (!loss_) loss_ = {start.offset, damage.what()};
    if (window_->position() == start.offset) pass_over(1);
    return false;
  }
  end_loss();
  if (frame.header.state != 0) note(describe(here(), "the chunk is still open, and was read up to its last flush"));
  if (lost_records) {
    note(*lost_records);
    ledger_.lost_chunks = true;
  }
  ledger_.chunks.push_back({frame.header, number_, window_->position(), lost_records.has_value()});
  return true;
}

std::optional<std::string> ChunkCutter::inspect(const ChunkHeader& header) {
  const Bytes following = window_->peek(header.size + ChunkHeader::encoded_size).subspan(header.size);
  return inspector_.inspect(chunk_here(header, nullptr),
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
      pass_over(std::min(at, bytes.size()));
      return at < bytes.size();
    }
    pass_over(bytes.size() - ChunkHeader::encoded_size);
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
  if (ledger_.noted.insert(text).second) ledger_.notes.push_back(std::move(text));
}

}  // namespace jfr
