#include "libjfr/export/event_order.hpp"

#include "jfr/value.hpp"
#include "libjfr/pipeline/parallel_for.hpp"

namespace jfr {
namespace {

struct TimeFields {
  const Field* start = nullptr;
  const Field* duration = nullptr;
};

std::uint64_t ticks(const Value& event, const Field* field) {
  return field != nullptr && field->is_varint && !field->pooled ? event.get(*field).integer() : 0;
}

}  // namespace

std::vector<TimedEvent> events_by_end_time(const Chunk& chunk, const EventSelector& selector) {
  std::vector<TimeFields> fields;
  for (const Type& type : chunk.metadata().types()) fields.push_back({type.field("startTime"), type.field("duration")});

  std::vector<TimedEvent> events;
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

}  // namespace jfr
