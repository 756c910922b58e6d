// crossref(): how many entries of a pool the events reach, and which events those are.

#include <absl/container/flat_hash_set.h>

#include <map>

#include "analysis/query/arguments.hpp"
#include "libjfr/reading/walk.hpp"

namespace jfr::query {
namespace {

using Ids = std::vector<std::uint32_t>;

struct Referrer {
  std::uint64_t events = 0;
  std::uint64_t unique = 0;
  std::uint64_t direct = 0;
};

struct PoolUse {
  std::uint64_t total = 0;
  std::uint64_t referenced = 0;
  std::map<std::string, Referrer> by_event_type;
};

// Lists the constants that a value names itself.
struct KeyLister {
  void key(const Field& field, std::uint64_t key) { add(*field.type, key); }
  void string(const Field* /*field*/, const StoredString& string, Bytes /*stored*/) {
    if (string.encoding == StringEncoding::pooled) add(*chunk.metadata().string_type(), string.key);
  }
  void add(const Type& type, std::uint64_t key) {
    if (const Constant* constant = chunk.find_constant(type, key)) found.push_back(constant->id);
  }

  const Chunk& chunk;
  Ids& found;
};

// Marks all that can be reached from `waiting`, and returns what it has newly marked.
Ids spread(Ids waiting, const std::vector<Ids>& edges, std::vector<bool>& marked) {
  Ids reached;
  while (!waiting.empty()) {
    const std::uint32_t id = waiting.back();
    waiting.pop_back();
    if (marked[id]) continue;
    marked[id] = true;
    reached.push_back(id);
    waiting.insert(waiting.end(), edges[id].begin(), edges[id].end());
  }
  return reached;
}

// Which of a chunk's constants name which, by their ids.
struct ConstantGraph {
  explicit ConstantGraph(const Chunk& chunk) : names(chunk.constant_count()), named_by(chunk.constant_count()) {
    for (const Type& type : chunk.metadata().types()) {
      for (const Constant& constant : chunk.constants(type)) {
        walk(type, constant.value(), KeyLister{chunk, names[constant.id]});
        for (const std::uint32_t other : names[constant.id]) named_by[other].push_back(constant.id);
      }
    }
  }

  std::vector<Ids> names;
  std::vector<Ids> named_by;
};

void count_uses(const Chunk& chunk, const ConstantGraph& graph, const Type& pool, PoolUse& use) {
  Ids entries;
  std::vector<bool> is_entry(chunk.constant_count());
  for (const Constant& constant : chunk.constants(pool)) {
    if (chunk.find_constant(pool, constant.key) == &constant) is_entry[entries.emplace_back(constant.id)] = true;
  }
  std::vector<bool> leads_there(chunk.constant_count());
  spread(entries, graph.named_by, leads_there);

  std::map<std::string_view, std::pair<Referrer, absl::flat_hash_set<std::uint32_t>>> by_type;
  Ids keys;
  for (const Record& record : Records(chunk.body())) {
    const Type* type = chunk.metadata().event_type(record.type_id);
    if (type == nullptr) continue;
    keys.clear();
    walk(*type, record.payload(), KeyLister{chunk, keys});
    std::erase_if(keys, [&](std::uint32_t id) { return !leads_there[id]; });
    if (keys.empty()) continue;
    auto& [referrer, roots] = by_type[type->modern_name];
    ++referrer.events;
    referrer.direct += std::ranges::count_if(keys, [&](std::uint32_t id) { return is_entry[id]; });
    roots.insert(keys.begin(), keys.end());
  }

  use.total += entries.size();
  std::vector<bool> marked(chunk.constant_count());
  std::vector<bool> is_used(chunk.constant_count());
  for (const auto& [name, found] : by_type) {
    Referrer& referrer = use.by_event_type[std::string(name)];
    referrer.events += found.first.events;
    referrer.direct += found.first.direct;
    for (const std::uint32_t id : spread({found.second.begin(), found.second.end()}, graph.names, marked)) {
      marked[id] = false;
      referrer.unique += is_entry[id] ? 1 : 0;
      is_used[id] = true;
    }
  }
  use.referenced += std::ranges::count_if(entries, [&](std::uint32_t id) { return is_used[id]; });
}

Datum row_of(std::string_view pool, const PoolUse& use, Arena& arena) {
  std::vector<std::pair<std::string_view, Referrer>> sorted(use.by_event_type.begin(), use.by_event_type.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& one) { return one.second.events; });
  const std::span<Datum> referrers = arena.array<Datum>(sorted.size());
  std::ranges::transform(sorted, referrers.begin(), [&](const auto& one) {
    return make_object({{"eventType", Datum::text(one.first)},
                        {"events", Datum::integer(one.second.events)},
                        {"uniqueRefs", Datum::integer(one.second.unique)},
                        {"directRefs", Datum::integer(one.second.direct)}},
                       arena, {.label = one.first});
  });
  const double percent =
      100.0 * static_cast<double>(use.referenced) / static_cast<double>(std::max<std::uint64_t>(use.total, 1));
  return make_object({{"type", Datum::text(pool)},
                      {"total", Datum::integer(use.total)},
                      {"referenced", Datum::integer(use.referenced)},
                      {"unreferenced", Datum::integer(use.total - use.referenced)},
                      {"referencedPercent", Datum::real(percent)},
                      {"unreferencedPercent", Datum::real(100 - percent)},
                      {"referencingEventTypes", Datum::list(referrers)}},
                     arena);
}

class CrossReference : public Operation {
 public:
  explicit CrossReference(jfrpath::TypePattern pools) : pools_(std::move(pools)) {}

  Bound bind(const Binding& /*binding*/) const override {
    Arena arena;
    const Datum sample = row_of("", {.by_event_type = {{"any", {}}}}, arena);
    return {{}, Shape::of(std::span(&sample, 1))};
  }
  std::unique_ptr<Collector> collector() const override { return std::make_unique<Uses>(pools_); }

 private:
  // A part has all the entries of one chunk, and the first stands for them.
  class Uses : public Collector {
   public:
    explicit Uses(const jfrpath::TypePattern& pools) : pools_(pools) {}

    void add(const Bound& /*bound*/, const Datum& /*row*/, RowContext& context) override {
      if (!uses_.empty()) return;
      const Chunk& chunk = context.chunk();
      const ConstantGraph graph(chunk);
      for (const Type& type : chunk.metadata().types()) {
        if (!chunk.constants(type).empty() && pools_.matches(type.name))
          count_uses(chunk, graph, type, uses_[type.modern_name]);
      }
    }

    void merge(Collector& part, RowContext& /*context*/) override {
      for (const auto& [pool, more] : static_cast<Uses&>(part).uses_) {
        PoolUse& use = uses_[pool];
        use.total += more.total;
        use.referenced += more.referenced;
        for (const auto& [type, referrer] : more.by_event_type) {
          Referrer& sum = use.by_event_type[type];
          sum = {sum.events + referrer.events, sum.unique + referrer.unique, sum.direct + referrer.direct};
        }
      }
    }

    void emit_rows(RowContext& context, Emit emit) override {
      for (const auto& [pool, use] : uses_) {
        context.arena().clear();
        if (!emit(row_of(pool, use, context.arena()))) return;
      }
    }

   private:
    const jfrpath::TypePattern& pools_;
    std::map<std::string, PoolUse> uses_;
  };

  jfrpath::TypePattern pools_;
};

}  // namespace

std::unique_ptr<Operation> make_cross_reference(Arguments& arguments) {
  const jfrpath::Operator& syntax = arguments.syntax();
  if (syntax.decorator.empty()) arguments.fail(syntax.place, "crossref() must directly follow constants/TYPE");
  return std::make_unique<CrossReference>(syntax.decorator[0].types);
}

}  // namespace jfr::query
