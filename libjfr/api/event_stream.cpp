#include "libjfr/api/ordered_pass.hpp"
#include "libjfr/api/recording_state.hpp"

namespace jfr {
namespace detail {

// The caller holds the pipeline's step, and with it the chunk and the runs, until the next one is asked for.
class EventStream final : public EventSink {
 public:
  EventStream(std::shared_ptr<RecordingState> source, TypeName type_name)
      : source_(std::move(source)), interest_({std::move(type_name)}) {
    ContextState& shared = source_->shared();
    const Job job{source_->input(), {std::make_shared<OrderedPass>(*this, interest_, caller_, shared)}};
    caller_.start([&shared, job] { shared.run(job); });
  }

  const Event* next() {
    while (!rest_.empty() || next_run()) {
      const Record record = next_record();
      const Type* type = scope_.chunk().metadata().event_type(record.type_id);
      if (type == nullptr || (*wanted_)[type->index] == 0) continue;
      scope_.next_event();
      return &event_.emplace(*type, record, scope_);
    }
    source_->note_undeclared(interest_.undeclared());
    return nullptr;
  }

 private:
  void events(const Chunk& chunk, std::span<const Bytes> runs) override {
    scope_.enter(chunk);
    wanted_ = interest_.wanted(chunk.metadata());
    runs_ = runs;
  }

  bool next_run() {
    while (runs_.empty()) {
      if (!caller_.serve()) return false;
    }
    rest_ = runs_.front();
    runs_ = runs_.subspan(1);
    return true;
  }

  Record next_record() {
    try {
      const Record record = Record::read(rest_.data(), std::to_address(rest_.end()));
      rest_ = rest_.subspan(record.size());
      return record;
    } catch (const DecodeError& error) {
      throw scope_.chunk().locate(error);
    }
  }

  std::shared_ptr<RecordingState> source_;
  Interest interest_;
  std::shared_ptr<const std::vector<std::uint8_t>> wanted_;
  std::span<const Bytes> runs_;
  Bytes rest_;
  Scope scope_;
  std::optional<Event> event_;
  CallerThread caller_;  // Last, so that the pipeline has ended before the rest goes.
};

}  // namespace detail

const Event* EventRange::next() { return stream_->next(); }

EventRange Recording::events() { return EventRange(std::make_shared<detail::EventStream>(source_, std::nullopt)); }

EventRange Recording::events(std::string_view type_name) {
  return EventRange(std::make_shared<detail::EventStream>(source_, std::string(type_name)));
}

}  // namespace jfr
