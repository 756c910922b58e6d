#include "libjfr/export/print/contexts.hpp"

#include <algorithm>

namespace jfr {
namespace {

Contexts::Span span_of(const Value& event) {
  const std::uint64_t start = event.get("startTime").integer();
  return {static_cast<std::int64_t>(start), static_cast<std::int64_t>(start + event.get("duration").integer()),
          event.type()};
}

const Constant* thread_of(const Value& event) { return event.get("eventThread").constant(); }

}  // namespace

Contexts::Contexts(const Chunk& chunk) {
  for (const Type& type : chunk.metadata().types()) {
    std::vector<const Field*>& fields = fields_.emplace_back();
    for (const Field& field : type.fields) {
      if (type.is_event && field.annotation("jdk.jfr.Contextual") != nullptr) fields.push_back(&field);
    }
  }
  if (std::ranges::all_of(fields_, [](const auto& fields) { return fields.empty(); })) return;
  for (const Record& record : Records(chunk.body())) {
    const Type* type = chunk.metadata().event_type(record.type_id);
    if (type == nullptr || fields_[type->index].empty()) continue;
    const Value event(chunk, *type, record.payload());
    if (const Constant* thread = thread_of(event))
      by_thread_[thread].emplace_back(span_of(event)).payload = record.payload();
  }
  for (auto& [thread, spans] : by_thread_) {
    std::ranges::stable_sort(spans, {}, [](const Span& span) { return std::pair(span.start, ~span.end); });
    for (std::size_t at = 0; at < spans.size(); ++at) {
      std::size_t& outer = spans[at].outer = at;
      while (outer > 0 && spans[outer - 1].end <= spans[at].end) outer = spans[outer - 1].outer;
    }
  }
}

void Contexts::find(const Value& event, std::vector<const Span*>& found) const {
  found.clear();
  const auto of_thread = by_thread_.find(thread_of(event));
  if (of_thread == by_thread_.end() || !fields_of(*event.type()).empty()) return;
  const std::vector<Span>& spans = of_thread->second;
  const std::int64_t time = span_of(event).end;
  for (std::size_t next = std::ranges::upper_bound(spans, time, {}, &Span::start) - spans.begin(); next > 0;) {
    const Span& span = spans[next - 1];
    if (span.end >= time) found.push_back(&span);
    next = span.end >= time ? next - 1 : span.outer;
  }
  std::ranges::reverse(found);
}

}  // namespace jfr
