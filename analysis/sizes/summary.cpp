#include "analysis/sizes/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "libjfr/io/mapping.hpp"
#include "libjfr/pipeline/slices.hpp"

namespace jfr {
namespace {

struct Tally {
  explicit Tally(const Metadata& types) : by_type(types.types().size()) {}

  std::vector<Summary::Row> by_type;
  std::map<std::uint64_t, Summary::Row> others;  // By type id.
  const std::uint8_t* end = nullptr;             // Of the last record that it counts.
};

// Adds the records that start from the tally's end up to `stop`. They may run on to `limit`.
void count(const Metadata& metadata, const std::uint8_t* stop, const std::uint8_t* limit, Tally& tally) {
  for (const Record& record : Records({std::exchange(tally.end, limit), limit})) {
    if (record.begin >= stop) {
      tally.end = record.begin;
      break;
    }
    const std::uint64_t id = record.type_id;
    const Type* type = metadata.event_type(id);
    (type != nullptr ? tally.by_type[type->index] : tally.others[id]) += {1, record.size()};
  }
}

// Undeclared events have no time to be selected by.
Tally count_selected(const Metadata& metadata, const EventSelector& selector, Bytes records) {
  Tally tally(metadata);
  for (const Record& record : Records(records)) {
    const Type* type = metadata.event_type(record.type_id);
    if (type != nullptr && selector.keeps(*type, record)) tally.by_type[type->index] += {1, record.size()};
    if (!record.is_event()) tally.others[record.type_id] += {1, record.size()};
  }
  return tally;
}

std::vector<Tally> count_in_parts(const Metadata& metadata, Bytes records) {
  constexpr std::size_t smallest_part = 16 << 20;
  const std::size_t parts = std::clamp<std::size_t>(records.size() / smallest_part, 1, thread_count());
  return walk_in_parts(metadata, records, parts, [&](const std::uint8_t* begin, const std::uint8_t* stop) {
    Tally tally(metadata);
    for (tally.end = begin; tally.end < stop;) {
      const Bytes step(tally.end, std::min<std::size_t>(stop - tally.end, smallest_part / 2));
      count(metadata, std::to_address(step.end()), std::to_address(records.end()), tally);
      if (records.size() > smallest_part) release_pages(step);
    }
    return tally;
  });
}

}  // namespace

class SummaryPass::Task : public ChunkTask {
 public:
  Task(Summary& summary, const Chunk& chunk, const Treatment& treatment)
      : summary_(summary), chunk_(chunk), total_(chunk.metadata()) {
    if (!treatment.selections.empty()) selector_ = treatment.selector(chunk);
  }

  SliceSize slice_size() const override { return selector_ ? SliceSize() : SliceSize::never_walked(); }
  Delivery process(Bytes records) override {
    const Metadata& types = chunk_.metadata();
    return {[this, tallies = selector_ ? std::vector{count_selected(types, *selector_, records)}
                                       : count_in_parts(types, records)] {
      for (const Tally& tally : tallies) add(tally);
    }};
  }
  Delivery finish() override {
    return {[this] { close(); }};
  }

 private:
  void add(const Tally& tally) {
    for (std::size_t index = 0; index < tally.by_type.size(); ++index) total_.by_type[index] += tally.by_type[index];
    for (const auto& [id, row] : tally.others) total_.others[id] += row;
  }

  void close() {
    if (selector_ && std::ranges::all_of(total_.by_type, [](const Summary::Row& row) { return row.count == 0; }))
      return;
    for (const auto& [id, row] : total_.others) {
      (id == Record::metadata_id     ? summary_.metadata
       : id == Record::checkpoint_id ? summary_.checkpoints
                                     : summary_.undeclared[id]) += row;
    }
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
      row->second += total_.by_type[type.index];
    }
  }

  Summary& summary_;
  const Chunk& chunk_;
  std::optional<EventSelector> selector_;
  Tally total_;
};

std::unique_ptr<ChunkTask> SummaryPass::start(const Chunk& chunk) {
  return std::make_unique<Task>(summary_, chunk, treatment_);
}

}  // namespace jfr
