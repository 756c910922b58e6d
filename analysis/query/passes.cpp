#include "analysis/query/passes.hpp"

#include "libjfr/export/text_pass.hpp"
#include "libjfr/io/output.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::query {
namespace {

using RoutesPtr = std::shared_ptr<const Routing::Routes>;

void announce(const Routing::Routes& routes, Outlet& outlet) {
  for (const auto& route : routes) {
    if (route) outlet.expect(route->result());
  }
}

// A pass over one recording's treated events, whose tasks a function makes.
class TaskPass : public EventPass {
 public:
  using MakeTask = std::function<std::unique_ptr<ChunkTask>(const Chunk&, const EventSelector&, const Origin&)>;

  TaskPass(
      const Treatment& treatment, const Recordings& recordings, std::size_t index, MakeTask make_task,
      std::function<bool()> enough, std::function<void()> at_end = [] {})
      : EventPass(treatment),
        name_(valid_utf8(recordings.name(index))),
        index_(index),
        make_task_(std::move(make_task)),
        enough_(std::move(enough)),
        at_end_(std::move(at_end)) {}

  bool satisfied() const override { return begun_ && enough_(); }

 private:
  std::unique_ptr<ChunkTask> read(const Chunk& chunk, EventSelector selector) override {
    begun_ = true;
    return make_task_(chunk, selector, {index_, name_});
  }
  void conclude() override { at_end_(); }

  std::string name_;
  std::size_t index_;
  MakeTask make_task_;
  std::function<bool()> enough_;
  std::function<void()> at_end_;
  std::atomic<bool> begun_ = false;
};

struct InOrder : ChunkTask {
  explicit InOrder(std::function<void()> step) : step(std::move(step)) {}

  SliceSize slice_size() const override { return SliceSize::whole_chunk(); }
  Delivery finish() override { return {step}; }

  std::function<void()> step;
};

class EventStream : public TextPass {
 public:
  EventStream(const Treatment& treatment, Recordings& recordings, std::size_t index, Routing& routing,
              const Reach& reach, JsonFormat& json, Outlet& outlet, EventOrder order)
      : TextPass(
            treatment, [&outlet] { return std::make_unique<ToOutlet>(outlet); }, order),
        recordings_(recordings),
        name_(valid_utf8(recordings.name(index))),
        index_(index),
        routing_(routing),
        reach_(reach),
        json_(json),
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
    return [this, &chunk, routes = routing_.routes(chunk.metadata()), json = std::make_shared<LazyJson>(json_, chunk)] {
      recordings_.throw_if_cancelled();
      const auto context = std::make_shared<RowContext>(reach_, json.get(), Origin{index_, name_});
      return [this, &chunk, &routes = *routes, context](Buffer& out, const Type& type, const Record& record) {
        if (!routes[type.index] || outlet_.full()) return;
        context->arena().clear();
        const Value event(chunk, type, record.payload());
        routes[type.index]->send(Datum::stored(&event), routing_.changes(), *context,
                                 [&](const Datum& row) { outlet_.encode(out, row, *context); });
      };
    };
  }

  Recordings& recordings_;
  std::string name_;
  std::size_t index_;
  Routing& routing_;
  const Reach& reach_;
  JsonFormat& json_;
  Outlet& outlet_;
};

// What the tasks of one reap() share.
struct Reaping {
  Recordings& recordings;
  std::span<Harvest* const> harvests;
  JsonFormat json{{}};
  std::mutex mistakes;
};

// Walks a chunk's events once, and shows each to the harvests that want its type.
class ReapingTask : public ChunkTask {
 public:
  ReapingTask(Reaping& reaping, const Chunk& chunk, const EventSelector& selector, const Origin& origin,
              std::unique_ptr<ChunkTask> sampling)
      : reaping_(reaping),
        chunk_(chunk),
        selector_(selector),
        origin_(origin),
        json_(reaping.json, chunk),
        sampling_(std::move(sampling)) {
    for (Harvest* harvest : reaping.harvests) {
      if (RoutesPtr routes = routes_of(*harvest)) shares_.emplace_back(*harvest, std::move(routes), json_, origin);
    }
    wanted_by_.resize(chunk.metadata().types().size());
    for (const Type& type : chunk.metadata().types()) {
      for (std::size_t at = 0; at < shares_.size(); ++at) {
        if ((*shares_[at].routes)[type.index] && !shares_[at].harvest.routing.reads_constants())
          wanted_by_[type.index].push_back(at);
      }
      if (wanted_by_[type.index].empty()) selector_.drop(type);
      reads_events_ |= !wanted_by_[type.index].empty();
      if (!wanted_by_[type.index].empty() && !type.modern_name.starts_with("jdk.")) longest_held_slice_ = 2 << 20;
    }
  }

  // The same whatever the number of threads, and so is the order in which fractions are added up.
  SliceSize slice_size() const override {
    SliceSize size = reads_events_ || sampling_ ? SliceSize::never_walked() : SliceSize::whole_chunk();
    for (const Share& share : shares_) {
      if (reads_events_ && share.harvest.routing.collecting()->holds_rows()) size.limit = longest_held_slice_;
    }
    return size;
  }

  Delivery process(Bytes records) override {
    reaping_.recordings.throw_if_cancelled();
    Parts parts(shares_.size());
    if (reads_events_) {
      selector_.for_each(records, [&](const Type& type, const Record& record) {
        const Value event(chunk_, type, record.payload());
        for (const std::size_t at : wanted_by_[type.index]) {
          Part& part = part_for(at, parts);
          part.context.arena().clear();
          part.add(*(*shares_[at].routes)[type.index], Datum::stored(&event));
        }
      });
    }
    return deliver(std::move(parts), records.size(), sampling_ ? sampling_->process(records) : Delivery());
  }

  Delivery finish() override {
    Parts parts(shares_.size());
    for (std::size_t at = 0; at < shares_.size(); ++at) {
      if (!shares_[at].harvest.routing.reads_constants()) continue;
      Part& part = part_for(at, parts);
      for_each_constant_row(chunk_, *shares_[at].routes, part.context,
                            [&](const Route& route, const Datum& row) { part.add(route, row); });
    }
    Delivery rest = deliver(std::move(parts), 0, sampling_ ? sampling_->finish() : Delivery());
    return {[this, step = std::move(rest.step)]() mutable {
              step();
              close();
            },
            rest.bytes};
  }

 private:
  // A harvest's business with this chunk.
  struct Share {
    Share(Harvest& harvest, RoutesPtr routes, LazyJson& json, const Origin& origin)
        : harvest(harvest), routes(std::move(routes)), merging(harvest.reach, &json, origin) {}

    Harvest& harvest;
    RoutesPtr routes;
    RowContext merging;
  };

  // And with one slice.
  struct Part {
    void add(const Route& route, const Datum& first) {
      route.send(first, changes, context,
                 [&](const Datum& row) { collector->add(route.bound(changes.size()), row, context); });
    }

    Operations changes;
    std::unique_ptr<Collector> collector;
    RowContext context;
  };
  using Parts = std::vector<std::unique_ptr<Part>>;

  RoutesPtr routes_of(Harvest& harvest) {
    if (!harvest.collected) return nullptr;
    try {
      return harvest.routing.routes(chunk_.metadata());
    } catch (const jfrpath::QueryError&) {
      if (reaping_.harvests.size() == 1 && !sampling_) throw;
      const std::lock_guard lock(reaping_.mistakes);
      harvest.mistake = std::current_exception();
      return nullptr;
    }
  }

  Part& part_for(std::size_t share, Parts& parts) {
    if (!parts[share]) [[unlikely]] {
      const Harvest& harvest = shares_[share].harvest;
      parts[share] = std::make_unique<Part>(Part{harvest.routing.changes(), harvest.routing.collecting()->collector(),
                                                 RowContext(harvest.reach, &json_, origin_)});
    }
    return *parts[share];
  }

  Delivery deliver(Parts parts, std::size_t bytes, Delivery samples) {
    bytes += samples.bytes;
    return {[this, parts = std::move(parts), samples = std::move(samples)]() mutable {
              for (std::size_t at = 0; at < parts.size(); ++at) {
                if (parts[at]) shares_[at].harvest.collected->merge(*parts[at]->collector, shares_[at].merging);
              }
              if (samples.step) samples.step();
            },
            bytes};
  }

  void close() {
    for (Harvest* harvest : reaping_.harvests) {
      if (harvest->inventory) harvest->inventory->add(chunk_, origin_);
    }
    for (const Share& share : shares_) {
      if (share.harvest.outlet != nullptr) announce(*share.routes, *share.harvest.outlet);
    }
  }

  Reaping& reaping_;
  const Chunk& chunk_;
  EventSelector selector_;
  Origin origin_;
  LazyJson json_;
  std::unique_ptr<ChunkTask> sampling_;  // Of a profiler that shares the reading.
  std::deque<Share> shares_;
  std::vector<std::vector<std::size_t>> wanted_by_;  // By type index: shares.
  bool reads_events_ = false;
  // Cutting it shorter takes a walk. An application's events are those with many distinct rows to hold.
  std::size_t longest_held_slice_ = 16 << 20;
};

}  // namespace

void read_chunks(Recordings& recordings, bool last, const std::function<void(const Chunk&, const Origin&)>& step,
                 const std::function<bool()>& enough) {
  std::atomic<bool> any_shown = false;
  const auto make_task = [&](const Chunk& chunk, const EventSelector& /*selector*/, const Origin& origin) {
    return std::make_unique<InOrder>([&, origin] {
      recordings.throw_if_cancelled();
      step(chunk, origin);
      any_shown = true;
    });
  };
  const auto make_pass = [&](const Treatment& treatment, std::size_t index) {
    return std::make_shared<TaskPass>(treatment.editor ? treatment : Treatment(), recordings, index, make_task,
                                      [&] { return any_shown && enough(); });
  };
  recordings.read({make_pass, enough, last});
}

void survey(Recordings& recordings, Routing& routing, Outlet& outlet, bool to_the_end) {
  std::atomic<bool> found_all = false;
  const auto step = [&](const Chunk& chunk, const Origin& /*origin*/) {
    announce(*routing.routes(chunk.metadata()), outlet);
    found_all = routing.names().clean();
  };
  read_chunks(recordings, false, step, [&] { return found_all && !to_the_end; });
  routing.names().verify();
}

void stream(Recordings& recordings, Routing& routing, const Reach& reach, Outlet& outlet, EventOrder order) {
  JsonFormat format({});
  const auto full = [&] { return outlet.full(); };
  if (!routing.reads_constants()) {
    const auto make_pass = [&](const Treatment& treatment, std::size_t index) {
      return std::make_shared<EventStream>(treatment, recordings, index, routing, reach, format, outlet, order);
    };
    return recordings.read({make_pass, full});
  }
  const auto step = [&](const Chunk& chunk, const Origin& origin) {
    LazyJson json(format, chunk);
    RowContext context(reach, &json, origin);
    const RoutesPtr routes = routing.routes(chunk.metadata());
    for_each_constant_row(chunk, *routes, context, [&](const Route& route, const Datum& first) {
      recordings.throw_if_cancelled();
      route.send(first, routing.changes(), context, [&](const Datum& row) { outlet.put(row, context); });
    });
    outlet.flush();
  };
  read_chunks(recordings, true, step, full);
}

Harvest::Harvest(const jfrpath::Selector& selector, bool whole_arrays, Operations operations, const Reach& reach,
                 bool several_recordings)
    : routing(selector, whole_arrays, operations), reach(reach) {
  if (selector.root == jfrpath::Root::samples) return;
  if (Inventory::serves(selector)) {
    inventory = std::make_unique<Inventory>(selector, several_recordings);
  } else {
    collected = routing.collecting()->collector();
  }
}

void reap(Recordings& recordings, std::span<Harvest* const> harvests, profiles::Profiler* profiler, bool last) {
  Reaping reaping{recordings, harvests};
  // Collectors may be asked only in order, and the next recording is asked for at any time.
  std::atomic<bool> done = false;
  const auto satisfied = [&] {
    done = profiler == nullptr && std::ranges::all_of(harvests, [](Harvest* harvest) {
             return harvest->collected && harvest->collected->satisfied() && harvest->names().clean();
           });
    return done.load();
  };
  const auto make_pass = [&](const Treatment& treatment, std::size_t index) {
    auto* sampled = profiler == nullptr ? nullptr : &profiler->add_recording(recordings.name(index), treatment);
    const auto make_task = [&, sampled](const Chunk& chunk, const EventSelector& selector, const Origin& origin) {
      return std::make_unique<ReapingTask>(reaping, chunk, selector, origin,
                                           sampled != nullptr ? sampled->read(chunk) : nullptr);
    };
    return std::make_shared<TaskPass>(treatment, recordings, index, make_task, satisfied, [sampled] {
      if (sampled != nullptr) sampled->conclude();
    });
  };
  recordings.read({make_pass, [&] { return done.load(); }, last});
}

}  // namespace jfr::query
