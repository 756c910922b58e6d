#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "libjfr/encoding/buffer.hpp"
#include "libjfr/io/chunk_frame.hpp"
#include "libjfr/io/salvage.hpp"
#include "libjfr/reading/chunk_source.hpp"

namespace jfr {

// What the readings of one file have found so far. Later readings follow it, whatever has happened to the file.
struct ChunkLedger {
  struct Entry {
    ChunkHeader header;
    std::uint64_t number = 0;
    std::uint64_t offset = 0;
    bool has_lost_records = false;
  };

  std::vector<Entry> chunks;
  bool complete = false;
  std::uint64_t end = 0;  // Of the file, once complete.
  std::vector<std::string> notes;
  std::set<std::string> noted;    // The same, for finding one.
  std::set<std::string> skipped;  // What unpack() passed over.
  bool lost_chunks = false;
};

// Cuts one file into chunks, after taking off its compression.
class ChunkCutter {
 public:
  ChunkCutter(std::unique_ptr<Window> window, std::string name, bool salvage, ChunkLedger& ledger, LostBytes on_lost);

  std::optional<RawChunk> next();
  std::uint64_t stored_position() const { return window_->stored_position(); }

 private:
  void unpack_layers();
  void replay(const ChunkLedger::Entry& entry);
  void find_chunk();
  bool try_chunk();
  std::optional<std::string> inspect(const ChunkHeader& header);
  void replay_end();
  void pass_over_to(std::uint64_t offset);
  void pass_over(std::size_t count);
  void show_passed_over();
  bool try_replay(const ChunkLedger::Entry& entry);
  void refuse_foreign_file();
  bool search_header(const std::optional<ChunkHeader>& open, std::uint64_t limit = UINT64_MAX);
  void end_loss();
  void note(std::string text);
  RawChunk chunk_here(const ChunkHeader& header, std::shared_ptr<const void> owner);
  Location here() const { return {name_, number_, window_->position()}; }

  struct Loss {
    std::uint64_t offset;
    std::string report;
  };

  std::unique_ptr<Window> window_;
  std::string name_;
  bool salvage_;
  ChunkLedger& ledger_;
  LostBytes on_lost_;   // Only when salvaging.
  Buffer passed_over_;  // For on_lost_.
  SalvageInspector inspector_;
  bool unpacked_ = false;
  std::size_t delivered_ = 0;
  std::uint64_t number_ = 0;
  std::optional<ChunkHeader> open_chunk_;  // The chunk before the window, if bytes of it may follow.
  std::optional<Loss> loss_;               // The damage that the window is in.
};

}  // namespace jfr
