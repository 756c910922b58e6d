#include "analysis/query/passes.hpp"

#include "analysis/query/in_order.hpp"
#include "libjfr/export/text_pass.hpp"
#include "libjfr/io/output.hpp"

namespace jfr::query {
namespace {

using RoutesPtr = std::shared_ptr<const Plan::Routes>;

void announce(const Plan::Routes& routes, RowWriter& writer) {
  if (!writer.needs_columns()) return;
  for (const auto& route : routes) {
    if (route) writer.expect(route->result());
  }
}

class EventStream : public TextPass {
 public:
  EventStream(const Treatment& treatment, std::size_t recording, Run& run, Plan& plan, Outlet& outlet)
      : TextPass(treatment, [&outlet] { return std::make_unique<ToOutlet>(outlet); }),
        recording_(recording),
        run_(run),
        plan_(plan),
        outlet_(outlet) {}

  bool satisfied() const override { return outlet_.full(); }

 private:
  struct ToOutlet : Output {
    explicit ToOutlet(Outlet& outlet) : outlet(outlet) {}
    void write(std::span<const Bytes> pieces) override {
      for (const Bytes rows : pieces) outlet.write(as_text(rows));
    }
    void commit() override {}

    Outlet& outlet;
  };

  RendererFactory renderers(const Chunk& chunk, const EventSelector& /*selector*/) override {
    return [this, &chunk, routes = plan_.routes(chunk.metadata()),
            json = std::make_shared<LazyJson>(run_.json, chunk)] {
      run_.recordings.throw_if_cancelled();
      return [this, &chunk, &routes = *routes, context = std::make_shared<Context>(run_.reach, json.get(), recording_)](
                 Buffer& out, const Type& type, const Record& record) {
        if (!routes[type.index] || outlet_.full()) return;
        context->arena().clear();
        const Value event(chunk, type, record.payload());
        routes[type.index]->send(Datum::stored(&event), plan_.changes(), *context,
                                 [&](const Datum& row) { outlet_.encode(out, row, *context); });
      };
    };
  }

  std::size_t recording_;
  Run& run_;
  Plan& plan_;
  Outlet& outlet_;
};

class CollectingTask : public ChunkTask {
 public:
  CollectingTask(Run& run, Plan& plan, std::size_t recording, const Chunk& chunk, EventSelector selector,
                 Collector& total, RowWriter* writer)
      : run_(run),
        plan_(plan),
        recording_(recording),
        chunk_(chunk),
        selector_(std::move(selector)),
        total_(total),
        writer_(writer) {
    for (const Type& type : chunk.metadata().types()) {
      if (!(*routes_)[type.index]) selector_.drop(type);
    }
  }

  // The same whatever the number of threads, and so is the order in which fractions are added up.
  SliceSize slice_size() const override {
    return plan_.reads_constants() ? SliceSize::whole_chunk() : SliceSize::never_walked();
  }

  Delivery process(Bytes records) override {
    run_.recordings.throw_if_cancelled();
    std::unique_ptr<Collector> part = plan_.collecting()->collector();
    Context context(run_.reach, &json_, recording_);
    const Operations changes = plan_.changes();
    const auto add = [&](const Route& route, const Datum& first) {
      route.send(first, changes, context,
                 [&](const Datum& row) { part->add(route.bound(changes.size()), row, context); });
    };
    if (plan_.reads_constants()) {
      for_each_constant_row(chunk_, *routes_, context, add);
    } else {
      selector_.for_each(records, [&](const Type& type, const Record& record) {
        context.arena().clear();
        const Value event(chunk_, type, record.payload());
        add(*(*routes_)[type.index], Datum::stored(&event));
      });
    }
    return {[this, part = std::move(part)] { total_.merge(*part, merging_); }, records.size()};
  }

  Delivery finish() override {
    if (writer_ == nullptr) return {};
    return {[this] { announce(*routes_, *writer_); }};
  }

 private:
  Run& run_;
  Plan& plan_;
  std::size_t recording_;
  const Chunk& chunk_;
  EventSelector selector_;
  Collector& total_;
  RowWriter* writer_;
  RoutesPtr routes_ = plan_.routes(chunk_.metadata());
  LazyJson json_{run_.json, chunk_};
  Context merging_{run_.reach, &json_, recording_};
};

class CollectingPass : public EventPass {
 public:
  using MakeTask = std::function<std::unique_ptr<ChunkTask>(const Chunk&, EventSelector)>;

  CollectingPass(const Treatment& treatment, MakeTask make_task)
      : EventPass(treatment), make_task_(std::move(make_task)) {}

 private:
  std::unique_ptr<ChunkTask> read(const Chunk& chunk, EventSelector selector) override {
    return make_task_(chunk, std::move(selector));
  }

  MakeTask make_task_;
};

}  // namespace

void Outlet::write(std::string_view rows) {
  for (; !rows.empty() && room_ > 0; room_.store(room_ - 1, std::memory_order_relaxed)) writer_.write(take_piece(rows));
  writer_.flush();
}

void Outlet::put(const Datum& row, Context& context) {
  constexpr std::size_t block = 64 << 10;
  if (full()) return;
  encode(pending_, row, context);
  if (pending_.size() > block) flush();
}

void Outlet::flush() {
  write(pending_.text());
  pending_.clear();
}

void Outlet::put_all(std::span<const Datum> rows) {
  const Reach nothing;
  Context context(nothing);
  for (const Datum& row : rows) {
    context.arena().clear();
    put(row, context);
  }
  flush();
}

std::size_t Outlet::finish() {
  writer_.finish();
  writer_.flush();
  return room_;
}

void survey(Run& run, Plan& plan, RowWriter& writer, bool to_the_end) {
  std::atomic<bool> found_all = false;
  const auto step = [&](const Chunk& chunk) {
    announce(*plan.routes(chunk.metadata()), writer);
    found_all = plan.names().clean();
  };
  read_chunks(run.recordings, false, step, [&] { return found_all && !to_the_end; });
  plan.names().verify();
}

void stream(Run& run, Plan& plan, Outlet& outlet) {
  const auto full = [&] { return outlet.full(); };
  if (!plan.reads_constants()) {
    const auto make_pass = [&](const Treatment& treatment, std::size_t recording) {
      return std::make_shared<EventStream>(treatment, recording, run, plan, outlet);
    };
    return run.recordings.read({make_pass, full});
  }
  const auto step = [&](const Chunk& chunk) {
    LazyJson json(run.json, chunk);
    Context context(run.reach, &json);
    for_each_constant_row(chunk, *plan.routes(chunk.metadata()), context, [&](const Route& route, const Datum& first) {
      run.recordings.throw_if_cancelled();
      route.send(first, plan.changes(), context, [&](const Datum& row) { outlet.put(row, context); });
    });
    outlet.flush();
  };
  read_chunks(run.recordings, true, step, full);
}

std::unique_ptr<Collector> collect(Run& run, Plan& plan, bool last_reading, RowWriter* writer) {
  std::unique_ptr<Collector> total = plan.collecting()->collector();
  const auto make_pass = [&](const Treatment& treatment, std::size_t recording) {
    return std::make_shared<CollectingPass>(treatment, [&, recording](const Chunk& chunk, EventSelector selector) {
      return std::make_unique<CollectingTask>(run, plan, recording, chunk, std::move(selector), *total, writer);
    });
  };
  run.recordings.read({make_pass, nullptr, last_reading});
  plan.names().verify();
  return total;
}

}  // namespace jfr::query
