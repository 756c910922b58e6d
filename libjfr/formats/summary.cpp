#include "libjfr/formats/summary.hpp"

#include <fmt/core.h>

#include <limits>
#include <vector>

namespace jfr {
namespace {

struct Tally {
  explicit Tally(const Metadata& types) : by_type(types.types().size()) {}

  std::vector<Summary::Row> by_type;
  std::map<std::uint64_t, Summary::Row> others;  // By type id.
};

Tally count(const Metadata& metadata, Bytes records) {
  Tally tally(metadata);
  for (const Record& record : Records(records)) {
    const std::uint64_t id = record.type_id;
    const Type* type = metadata.event_type(id);
    (type != nullptr ? tally.by_type[type->index] : tally.others[id]) += {1, record.size()};
  }
  return tally;
}

}  // namespace

class SummaryPass::Task : public ChunkTask {
 public:
  Task(Summary& summary, const Chunk& chunk)
      : summary_(summary), chunk_(chunk), by_type_(chunk.metadata().types().size()) {}

  SliceSize slice_size() const override { return SliceSize::never_walked(); }
  Delivery process(Bytes records) override {
    return {[this, tally = count(chunk_.metadata(), records)] { add(tally); }};
  }
  Delivery finish() override {
    return {[this] { close(); }};
  }

 private:
  void add(const Tally& tally) {
    for (std::size_t index = 0; index < by_type_.size(); ++index) by_type_[index] += tally.by_type[index];
    for (const auto& [id, row] : tally.others) {
      (id == Record::metadata_id     ? summary_.metadata
       : id == Record::checkpoint_id ? summary_.checkpoints
                                     : summary_.undeclared[id]) += row;
    }
  }

  void close() {
    const ChunkHeader& header = chunk_.header();
    if (summary_.chunks++ == 0) {
      summary_.version = chunk_.translated() ? "0.9" : fmt::format("{}.{}", header.major, header.minor);
      summary_.start_nanos = header.start_nanos;
    }
    if (__builtin_add_overflow(summary_.duration_nanos, header.duration_nanos, &summary_.duration_nanos)) {
      summary_.duration_nanos = std::numeric_limits<std::int64_t>::max();
    }
    for (const Type& type : chunk_.metadata().types()) {
      if (!type.is_event) continue;
      auto row = summary_.events.find(type.name);
      if (row == summary_.events.end()) row = summary_.events.emplace(type.name, Summary::Row{}).first;
      row->second += by_type_[type.index];
    }
  }

  Summary& summary_;
  const Chunk& chunk_;
  std::vector<Summary::Row> by_type_;
};

std::unique_ptr<ChunkTask> SummaryPass::start(const Chunk& chunk) { return std::make_unique<Task>(summary_, chunk); }

}  // namespace jfr
