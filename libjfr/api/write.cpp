#include "libjfr/api/write.hpp"

#include <ostream>

#include "libjfr/api/caller_thread.hpp"
#include "libjfr/api/context_state.hpp"
#include "libjfr/api/recording_state.hpp"
#include "libjfr/writing/rewrite_pass.hpp"

namespace jfr::detail {
namespace {

class StreamOutput final : public Output {
 public:
  explicit StreamOutput(std::ostream& stream) : stream_(stream) {}

  void write(std::span<const Bytes> pieces) override {
    for (const Bytes piece : pieces) stream_ << as_text(piece);
    check();
  }
  void commit() override {
    stream_.flush();
    check();
  }

 private:
  void check() const {
    if (!stream_) throw Error("cannot write to the output stream");
  }

  std::ostream& stream_;
};

// Its tests are run by one thread at a time.
class PredicateSelection final : public Selection {
 public:
  explicit PredicateSelection(const Predicate& keep) : keep_(keep) {}

  void restrict(const Chunk& chunk, EventSelector& selector) override {
    const auto scope = std::make_shared<Scope>();
    scope->enter(chunk);
    for (const Type& type : chunk.metadata().types()) {
      if (!type.is_event) continue;
      selector.require(type, [this, scope, &type](const Record& record) {
        scope->next_event();
        return keep_(Event(type, record, *scope));
      });
    }
  }

 private:
  const Predicate& keep_;
};

// Puts off the work on each slice until its turn, and has the caller's thread do it. Chunks are still indexed ahead.
class RelayedTask final : public ChunkTask {
 public:
  RelayedTask(std::unique_ptr<ChunkTask> task, CallerThread& caller) : task_(std::move(task)), caller_(caller) {}

  Delivery process(Bytes records) override {
    return relayed([this, records] { return task_->process(records); });
  }
  Delivery finish() override {
    return relayed([this] { return task_->finish(); });
  }

 private:
  template <class Work>
  Delivery relayed(Work work) {
    return {[this, work] {
      caller_.call([&] {
        if (Delivery delivery = work(); delivery.step) delivery.step();
      });
    }};
  }

  std::unique_ptr<ChunkTask> task_;
  CallerThread& caller_;
};

class RelayedRewrite final : public RewritePass {
 public:
  RelayedRewrite(Treatment treatment, OutputOpener open, CallerThread& caller)
      : RewritePass(std::move(treatment), std::move(open)), caller_(caller) {}

  std::unique_ptr<ChunkTask> start(const Chunk& chunk) override {
    return std::make_unique<RelayedTask>(RewritePass::start(chunk), caller_);
  }

 private:
  CallerThread& caller_;
};

}  // namespace

WriteReport write(RecordingState& source, const Destination& destination, const Predicate& keep, Treatment treatment,
                  bool calls_user) {
  const std::shared_ptr<Input> input = source.input(treatment.preparation.size() + 1);
  const OutputOpener open = [&]() -> std::unique_ptr<Output> {
    if (destination.stream != nullptr) return std::make_unique<StreamOutput>(*destination.stream);
    return open_output(destination.path,
                       {.permissions = input->permissions(), .inputs = input->files(), .binary = true});
  };
  if (keep) treatment.selections.push_back(std::make_shared<PredicateSelection>(keep));

  CallerThread caller;
  const std::shared_ptr<RewritePass> pass = keep || calls_user
                                                ? std::make_shared<RelayedRewrite>(treatment, open, caller)
                                                : std::make_shared<RewritePass>(treatment, open);
  caller.run([&] { source.shared().run({input, treatment.passes(pass)}); });

  const RewriteReport& report = pass->report();
  return {.kept = report.total.kept,
          .removed = report.total.removed,
          .undeclared_events = report.uninspected.undeclared_events,
          .spare_bytes = report.uninspected.spare_bytes,
          .warnings = treatment.warnings()};
}

}  // namespace jfr::detail
