// Twenty bytes of an event can become ten thousand of text. So slices are sized by how far recent ones expanded, and
// one that outgrows its share all the same stops there: the rest of it is rendered when its turn to be written comes.

#include "libjfr/export/text_pass.hpp"

#include <algorithm>

#include "jfr/value.hpp"
#include "libjfr/pipeline/parallel_for.hpp"

namespace jfr {
namespace {

// Of one slice. A quarter of it is aimed at, which stays in a core's cache.
std::size_t most_text() { return std::clamp<std::size_t>((32 << 20) / thread_count(), 256 << 10, 2 << 20); }

constexpr std::size_t smallest_slice = 256;
constexpr std::size_t largest_slice = 256 << 10;

struct TimedEvent {
  std::int64_t end_ticks;
  const std::uint8_t* record;
};

struct TimeFields {
  const Field* start = nullptr;
  const Field* duration = nullptr;
};

std::uint64_t ticks(const Value& event, const Field* field) {
  return field != nullptr && field->is_varint && !field->pooled ? event.get(*field).integer() : 0;
}

// The wanted events, and all those of undeclared types.
std::vector<TimedEvent> events_by_end_time(const Chunk& chunk, const EventSelector& selector) {
  std::vector<TimeFields> fields;
  for (const Type& type : chunk.metadata().types()) fields.push_back({type.field("startTime"), type.field("duration")});

  // Growing would hold two copies, whereas pages that are never written take no memory.
  constexpr std::size_t smallest_usual_event = 12;
  std::vector<TimedEvent> events;
  events.reserve(std::min<std::size_t>(chunk.body().size() / smallest_usual_event, 8 << 20));
  for (const Record& record : Records(chunk.body())) {
    const Type* type = chunk.metadata().event_type(record.type_id);
    if (type == nullptr) {
      if (record.is_event()) events.push_back({0, record.begin});
    } else if (selector.keeps(*type, record)) {
      const Value event(chunk, *type, record.payload());
      const auto [start, duration] = fields[type->index];
      events.push_back({static_cast<std::int64_t>(ticks(event, start) + ticks(event, duration)), record.begin});
    }
  }

  parallel_stable_sort(
      events, [](const TimedEvent& left, const TimedEvent& right) { return left.end_ticks < right.end_ticks; });
  return events;
}

}  // namespace

class TextPass::Task : public ChunkTask {
 public:
  Task(TextPass& pass, const Chunk& chunk, EventSelector selector)
      : pass_(pass), chunk_(chunk), selector_(std::move(selector)), renderers_(pass.renderers(chunk, selector_)) {
    if (pass.order_ == EventOrder::end_time) sorted_ = events_by_end_time(chunk, selector_);
  }

  SliceSize slice_size() const override {
    const std::size_t bytes = pass_.slice_bytes_.load(std::memory_order_relaxed);
    return {bytes, bytes};
  }

  Delivery process(Bytes records) override {
    if (pass_.order_ == EventOrder::file) return render_ahead(records);
    // A slice stands for the same share of the sorted events as it is of the chunk.
    const auto position = [&](const std::uint8_t* at) {
      const auto share = static_cast<__uint128_t>(at - chunk_.body().data()) * sorted_.size() / chunk_.body().size();
      return sorted_.data() + static_cast<std::size_t>(share);
    };
    return render_ahead(Sorted(position(records.data()), position(records.data() + records.size())));
  }

 private:
  using Sorted = std::span<const TimedEvent>;

  template <class Events>
  Delivery render_ahead(Events events) {
    Buffer text = pass_.take_buffer();
    const Events rest = render(events, text);
    const std::size_t memory = text.capacity();
    return {[this, rest, text = std::move(text)]() mutable { write(std::move(text), rest); }, memory};
  }

  // These two return the events that are left.
  Bytes render(Bytes records, Buffer& text) const {
    const EventRenderer put_event = renderers_();
    const std::uint8_t* done = records.data();
    std::size_t event_bytes = 0;
    for (const Record& record : Records(records)) {
      done = record.end;
      if (!record.is_event()) continue;
      event_bytes += record.size();
      const Type* type = declared_type(record);
      if (type != nullptr && selector_.keeps(*type, record)) {
        put_event(text, *type, record);
        if (text.size() >= most_text_) break;
      }
    }
    resize_slices(event_bytes, text);
    return records.subspan(done - records.data());
  }

  Sorted render(Sorted events, Buffer& text) const {
    constexpr std::size_t prefetch_distance = 4;
    const EventRenderer put_event = renderers_();
    std::size_t done = 0;
    for (; done < events.size() && text.size() < most_text_; ++done) {
      if (done + prefetch_distance < events.size()) __builtin_prefetch(events[done + prefetch_distance].record);
      const Record record = Record::read(events[done].record, std::to_address(chunk_.bytes().end()));
      if (const Type* type = declared_type(record)) put_event(text, *type, record);
    }
    resize_slices(std::max<std::size_t>(done, 1) * chunk_.body().size() / (sorted_.size() + 1), text);
    return events.subspan(done);
  }

  const Type* declared_type(const Record& event) const {
    const Type* type = chunk_.metadata().event_type(event.type_id);
    if (type == nullptr) ++pass_.undeclared_events_;
    return type;
  }

  void resize_slices(std::size_t bytes_read, const Buffer& text) const {
    if (bytes_read == 0) return;
    const std::size_t fitting = bytes_read * (most_text_ / 4) / (text.size() + 1);
    pass_.slice_bytes_ = std::clamp(std::min(fitting, 2 * pass_.slice_bytes_), smallest_slice, largest_slice);
  }

  template <class Events>
  void write(Buffer text, Events rest) const {
    while (true) {
      if (!text.empty()) pass_.output_->write(text.bytes());
      text.clear();
      if (rest.empty()) break;
      rest = render(rest, text);
    }
    pass_.give_back(std::move(text));
  }

  TextPass& pass_;
  const Chunk& chunk_;
  EventSelector selector_;
  RendererFactory renderers_;
  std::vector<TimedEvent> sorted_;
  const std::size_t most_text_ = most_text();
};

void TextPass::begin() { output_ = open_(); }

std::unique_ptr<ChunkTask> TextPass::read(const Chunk& chunk, EventSelector selector) {
  return std::make_unique<Task>(*this, chunk, std::move(selector));
}

void TextPass::conclude() { output_->commit(); }

Buffer TextPass::take_buffer() {
  const std::lock_guard lock(mutex_);
  if (spare_buffers_.empty()) return {};
  Buffer buffer = std::move(spare_buffers_.back());
  spare_buffers_.pop_back();
  return buffer;
}

void TextPass::give_back(Buffer buffer) {
  const std::lock_guard lock(mutex_);
  if (buffer.capacity() <= most_text()) spare_buffers_.push_back(std::move(buffer));
}

}  // namespace jfr
