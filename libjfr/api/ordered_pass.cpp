#include "libjfr/api/ordered_pass.hpp"

#include <utility>

namespace jfr::detail {
namespace {

void find_runs(const Metadata& metadata, const std::uint8_t* wanted, Bytes records, Runs& runs) {
  try {
    for (const Record& record : Records(records)) {
      const Type* type = metadata.event_type(record.type_id);
      if (type == nullptr || wanted[type->index] == 0) continue;
      if (!runs.empty() && std::to_address(runs.back().end()) == record.begin) {
        runs.back() = {runs.back().data(), record.end};
      } else {
        runs.push_back(record.bytes());
      }
    }
  } catch (const DecodeError&) {
    // The sink meets the damage again, after the events that precede it.
    runs.assign(1, records);
  }
}

}  // namespace

class OrderedPass::Task : public ChunkTask {
 public:
  Task(OrderedPass& pass, const Chunk& chunk)
      : pass_(pass), chunk_(chunk), wanted_(pass.interest_.wanted(chunk.metadata())) {}

  SliceSize slice_size() const override { return SliceSize::never_walked(); }

  Delivery process(Bytes records) override {
    Runs runs = pass_.shared_.take_runs();
    if (pass_.interest_.wants_everything()) {
      runs.push_back(records);
    } else {
      find_runs(chunk_.metadata(), wanted_->data(), records, runs);
    }
    const std::size_t memory = runs.size() * sizeof(Bytes);
    return {[this, runs = std::move(runs)]() mutable {
              if (!runs.empty()) hand_over([&] { pass_.sink_.events(chunk_, runs); });
              pass_.shared_.give_back(std::move(runs));
            },
            memory};
  }

  Delivery finish() override {
    return {[this] { hand_over([&] { pass_.sink_.end_chunk(chunk_); }); }};
  }

 private:
  void hand_over(absl::FunctionRef<void()> step) {
    pass_.caller_.call([&] {
      if (!std::exchange(begun_, true)) pass_.sink_.begin_chunk(chunk_);
      step();
    });
  }

  OrderedPass& pass_;
  const Chunk& chunk_;
  std::shared_ptr<const std::vector<std::uint8_t>> wanted_;
  bool begun_ = false;
};

std::unique_ptr<ChunkTask> OrderedPass::start(const Chunk& chunk) {
  shared_.remember(chunk.metadata());
  return std::make_unique<Task>(*this, chunk);
}

}  // namespace jfr::detail
