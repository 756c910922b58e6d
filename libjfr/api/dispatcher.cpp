#include "libjfr/api/dispatcher.hpp"

#include <fmt/core.h>

namespace jfr {

Registration Handlers::adopt(detail::Handler* created, Subject subject, std::optional<std::string_view> type_name) {
  const std::shared_ptr<detail::Handler> handler(created);
  if (running_) throw Error("a handler cannot be added during a run");
  handler->subject = subject;
  handler->type_name = type_name;
  handlers_.push_back(handler);
  return Registration(handler);
}

namespace detail {

using Subject = Handler::Subject;

Dispatcher::Dispatcher(Handlers& handlers, ContextState& shared, std::atomic<bool>& stopped)
    : handlers_(handlers), shared_(shared), control_(stopped) {
  if (std::exchange(handlers.running_, true)) throw Error("a handler cannot run its own recording");
  std::erase_if(handlers.handlers_, [](const auto& handler) { return handler->removed.load(); });
}

std::vector<TypeName> Dispatcher::type_names() const {
  std::vector<TypeName> names;
  for (const auto& handler : handlers_.handlers_) {
    if (handler->subject == Subject::event) names.push_back(handler->type_name);
  }
  return names;
}

void Dispatcher::bind(const Chunk& chunk) {
  control_.scope_.enter(chunk);
  const Metadata& metadata = chunk.metadata();
  if (&metadata == metadata_.get() || stopped()) return;
  metadata_ = nullptr;
  targets_.assign(metadata.types().size(), {});
  bindings_.clear();
  try {
    for (const auto& handler : handlers_.handlers_) {
      if (handler->subject != Subject::event || handler->removed) continue;
      for (const Type* type : named_types(handler->type_name, metadata)) {
        bindings_.push_back(handler->shape ? shared_.bind(*handler->shape, *type, metadata) : nullptr);
        targets_[type->index].push_back({handler.get(), type, bindings_.back().get()});
      }
    }
  } catch (const BindingError& error) {
    throw BindingError(
        fmt::format("{}: chunk {}: {}", chunk.location().file, chunk.location().chunk + 1, error.what()));
  }
  metadata_ = metadata.shared_from_this();
  for (std::uint64_t id = 0; id < tabled_ids; ++id) targets_by_id_[id] = targets_of(id);
}

Dispatcher::Targets Dispatcher::targets_of(std::uint64_t type_id) const {
  const Type* type = metadata_->event_type(type_id);
  return type == nullptr ? Targets() : targets_[type->index];
}

[[gnu::always_inline]] inline void Dispatcher::call(const Handler::Target& target, const Record& record) {
  if (stopped() || target.handler->removed.load(std::memory_order_relaxed)) return;
  control_.at_ = record.begin;
  control_.scope_.next_event();
  target.handler->call(target, Cursor(record.payload_begin, record.end), control_);
}

void Dispatcher::notify(Subject subject, const Record& record) {
  for (const auto& handler : handlers_.handlers_) {
    if (handler->subject == subject) call({handler.get()}, record);
  }
}

void Dispatcher::begin_chunk(const Chunk& chunk) {
  control_.scope_.enter(chunk);
  notify(Subject::chunk_start, {.begin = chunk.bytes().data()});
  notify(Subject::metadata, chunk.metadata_record());
  for (const Record& checkpoint : chunk.checkpoints()) notify(Subject::checkpoint, checkpoint);
  // Only now, so that a listener can remove a handler that does not fit.
  bind(chunk);
}

void Dispatcher::events(const Chunk& chunk, std::span<const Bytes> runs) {
  bind(chunk);
  for (const Bytes run : runs) {
    if (stopped()) return;
    for (const Record& record : Records(run)) {
      const std::uint64_t id = record.type_id;
      for (const Handler::Target& target : id < tabled_ids ? targets_by_id_[id] : targets_of(id)) call(target, record);
      if (stopped()) return;
    }
  }
}

void Dispatcher::end_chunk(const Chunk& chunk) {
  control_.scope_.enter(chunk);
  notify(Subject::chunk_end, {.begin = std::to_address(chunk.bytes().end())});
}

}  // namespace detail
}  // namespace jfr
