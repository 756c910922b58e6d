#pragma once

#include "jfr/handlers.hpp"
#include "libjfr/api/ordered_pass.hpp"

namespace jfr::detail {

// Calls one set of handlers during one run, from one thread at a time.
class Dispatcher final : public EventSink {
 public:
  Dispatcher(Handlers& handlers, ContextState& shared, std::atomic<bool>& stopped);
  Dispatcher(const Dispatcher&) = delete;
  ~Dispatcher() override { handlers_.running_ = false; }

  std::vector<TypeName> type_names() const;

  void begin_chunk(const Chunk& chunk) override;
  void events(const Chunk& chunk, std::span<const Bytes> runs) override;
  void end_chunk(const Chunk& chunk) override;
  bool stopped() const override { return control_.stopped_.load(std::memory_order_relaxed); }

 private:
  using Targets = std::span<const Handler::Target>;
  static constexpr std::size_t tabled_ids = 4096;

  void bind(const Chunk& chunk);
  Targets targets_of(std::uint64_t type_id) const;
  void notify(Handler::Subject subject, const Record& record);
  void call(const Handler::Target& target, const Record& record);

  Handlers& handlers_;
  ContextState& shared_;
  Control control_;

  std::shared_ptr<const Metadata> metadata_;
  std::vector<std::vector<Handler::Target>> targets_;  // By type index.
  std::vector<Targets> targets_by_id_{tabled_ids};
  std::vector<std::shared_ptr<const Binding>> bindings_;
};

}  // namespace jfr::detail
