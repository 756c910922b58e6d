#pragma once

#include <map>
#include <optional>
#include <string>

#include "libjfr/encoding/buffer.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr {

struct Summary {
  struct Row {
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;

    Row& operator+=(const Row& other) {
      count += other.count;
      bytes += other.bytes;
      return *this;
    }
  };

  std::string version;  // This and the start are the first chunk's.
  std::int64_t start_nanos = 0;
  std::int64_t duration_nanos = 0;  // Of all chunks, added up.
  std::uint64_t chunks = 0;

  std::map<std::string, Row, std::less<>> events;  // Every declared type, by name.
  std::map<std::uint64_t, Row> undeclared;         // By type id.
  Row metadata;
  Row checkpoints;
};

// The layout of the JDK's `jfr summary`.
void put_summary_text(Buffer& out, const Summary& summary);
// One line.
void put_summary_json(Buffer& out, const Summary& summary, std::string_view file);

// Counts records without decoding them. With selections, a chunk counts only if it keeps an event.
class SummaryPass : public Pass {
 public:
  explicit SummaryPass(Treatment treatment = {}) : treatment_(std::move(treatment)) {}

  std::unique_ptr<ChunkTask> start(const Chunk& chunk) override;
  const Summary& summary() const { return summary_; }

 private:
  class Task;
  Treatment treatment_;
  Summary summary_;
};

}  // namespace jfr
