// The operators up to the first that collects run on the pipeline's threads. The rest run on what that one gathered.

#include "analysis/query/query.hpp"

#include <fmt/core.h>

#include "analysis/query/catalog.hpp"
#include "analysis/query/in_order.hpp"
#include "analysis/query/passes.hpp"

namespace jfr::query {
namespace {

using jfrpath::Step;

// Says which type each event is of.
class NameTypes : public Operation {
  Bound bind(const Binding& binding) const override {
    jfrpath::NameCheck ignored;
    Step step;
    step.place.source = std::make_shared<std::string>();
    step.name = "eventType";
    Bound bound{{bind_path({&step, 1}, binding.row, ignored)}, binding.row};
    bound.result.members.push_back({step.name, {.kind = Shape::Kind::text}});
    return bound;
  }

  bool change(const Bound& bound, Datum& row, Context& context) const override {
    row = make_object({{"eventType", bound.terms[0].value(row, context.scratch)}}, context.arena(), {.base = row});
    return true;
  }
};

// Counts the rows, and keeps the first of them.
class KeepFirst : public Operation {
 public:
  KeepFirst(Rows& kept, std::size_t most) : kept_(kept), most_(most) {}

 private:
  struct Keeper : Collector {
    explicit Keeper(const KeepFirst& wanted) : wanted(wanted) {}

    void add(const Bound& /*bound*/, const Datum& row, Context& /*context*/) override {
      if (count++ < wanted.most_) held.push_back(Context::hold(row, arena_));
    }
    void merge(Collector& part, Context& context) override {
      Rows& kept = wanted.kept_;
      kept.count += static_cast<Keeper&>(part).count;
      for (const Datum& row : static_cast<Keeper&>(part).held) {
        if (kept.first.size() < wanted.most_) kept.first.push_back(context.detach_row(row, kept.arena, true));
      }
    }
    std::vector<Datum> rows() override { return {}; }

    const KeepFirst& wanted;
    std::vector<Datum> held;
    std::size_t count = 0;
  };

  Bound bind(const Binding& binding) const override { return {{}, binding.row}; }
  std::unique_ptr<Collector> collector() const override { return std::make_unique<Keeper>(*this); }

  Rows& kept_;
  std::size_t most_;
};

// `chunks/2` and `chunks/0:3` go by a chunk's index in its recording.
void pick_chunks(std::vector<Datum>& rows, jfrpath::Path& path) {
  if (path.empty() || (path[0].kind != Step::Kind::index && path[0].kind != Step::Kind::slice)) return;
  const Step step = path.front();
  path.erase(path.begin());
  const std::size_t count = rows.size();
  std::erase_if(rows, [&](const Datum& row) {
    const jfrpath::Integer index = row.object().find("index")->integer();
    return index < step.first || index >= step.last;
  });
  if (rows.empty() && step.kind == Step::Kind::index) {
    step.place.fail(
        fmt::format("there is no chunk {}; there {} {}, counted from 0", step.first, count == 1 ? "is" : "are", count));
  }
}

}  // namespace

void Rows::add(std::initializer_list<Member> members) {
  Arena scratch;
  first.push_back(Context::hold(make_object(members, scratch), arena));
  ++count;
}

void Rows::write(RowWriter& writer, std::size_t limit) const {
  Outlet outlet(writer, limit);
  outlet.put_all(first);
  outlet.finish();
}

Query::Query(std::string_view text) : syntax_(jfrpath::parse_query(text)) {
  for (const jfrpath::Operator& syntax : syntax_.operators) {
    // What the first operator names, it reads while the chunk is there.
    if (!owned_.empty()) {
      for (const jfrpath::Argument& argument : syntax.arguments) reach_.add(argument.value);
      if (!syntax.decorator.empty())
        reach_.add(jfrpath::parse_expression("thread/javaThreadId or osThreadId or startTime or duration"));
    }
    add(make_operation(syntax));
  }
  if (!gives_events_of_many_types()) return;
  reach_.add(jfrpath::parse_expression("eventType"));
  add(std::make_unique<NameTypes>());
}

Query::~Query() = default;

void Query::add(std::unique_ptr<Operation> operation) {
  operations_.push_back(operation.get());
  owned_.push_back(std::move(operation));
}

bool Query::gives_events_of_many_types() const {
  const jfrpath::Selector& selector = syntax_.selector;
  return selector.root == jfrpath::Root::events && !selector.types.names_one_type() &&
         std::ranges::all_of(selector.path, [](const Step& step) { return step.kind == Step::Kind::predicate; }) &&
         std::ranges::all_of(syntax_.operators, [](const jfrpath::Operator& one) {
           return one.name == "top" || one.name == "filter" || !one.decorator.empty();
         });
}

// `stackTrace/frames | len()` asks how many frames there are, but `frames/method/name | len()` how long each name is.
bool Query::whole_arrays() const {
  return !syntax_.operators.empty() && syntax_.operators[0].name == "len" && syntax_.operators[0].arguments.empty();
}

std::size_t Query::write(Recordings& recordings, RowWriter& writer, std::size_t limit) {
  Run run{recordings, reach_};
  Outlet outlet(writer, limit);
  Plan plan(syntax_.selector, whole_arrays(), operations_);
  if (Catalog::serves(syntax_.selector) || plan.collecting() != nullptr) {
    outlet.put_all(collected_rows(run, &writer));
  } else {
    // No row may be printed before a mistake is found.
    const bool all_columns = writer.needs_columns() && limit == SIZE_MAX;
    survey(run, plan, writer, all_columns);
    if (all_columns) writer.expect_no_more();
    prepare(run);
    stream(run, plan, outlet);
  }
  return limit - outlet.finish();
}

Rows Query::keep(Recordings& recordings, std::size_t most, const Reach& reach) {
  const std::size_t depth = reach_.depth + reach.depth;
  reach_.add(reach);
  reach_.depth = depth;
  Rows kept;
  add(std::make_unique<KeepFirst>(kept, most));
  Run run{recordings, reach_};
  collected_rows(run, nullptr);
  return kept;
}

void Query::check(Recordings& recordings, std::span<const std::shared_ptr<const Metadata>> metadata) {
  Run run{recordings, reach_};
  if (Catalog::serves(syntax_.selector)) {
    catalog_rows(run, nullptr);
    return;
  }
  const auto check_plan = [&](Plan plan) {
    for (const auto& types : metadata) plan.routes(*types);
    plan.names().verify();
  };
  for (const auto& operation : owned_) {
    operation->prepare([&](const jfrpath::Selector& rows, const Operation& gathering) {
      const Operation* const only = &gathering;
      check_plan({rows, false, {&only, 1}});
      return gathering.collector();
    });
  }
  check_plan({syntax_.selector, whole_arrays(), operations_});
}

void Query::prepare(Run& run) {
  for (const auto& operation : owned_) {
    operation->prepare([&](const jfrpath::Selector& rows, const Operation& gathering) {
      const Operation* const only = &gathering;
      Plan plan(rows, false, {&only, 1});
      return collect(run, plan, false);
    });
  }
}

std::vector<Datum> Query::collected_rows(Run& run, RowWriter* writer) {
  prepare(run);
  if (Catalog::serves(syntax_.selector)) return finish(catalog_rows(run, writer), 0, run);
  Plan plan(syntax_.selector, whole_arrays(), operations_);
  collectors_.push_back(collect(run, plan, true, writer));
  return finish(collectors_.back()->rows(), plan.changes().size() + 1, run);
}

std::vector<Datum> Query::catalog_rows(Run& run, RowWriter* writer) {
  catalog_ = std::make_unique<Catalog>(syntax_.selector, run.recordings.size() > 1);
  read_chunks(run.recordings, true, [&](const Chunk& chunk) { catalog_->add(chunk); });
  std::vector<Datum> roots = catalog_->rows();
  const Shape shape = Shape::of(roots);
  jfrpath::Path path = syntax_.selector.path;
  if (syntax_.selector.root == jfrpath::Root::chunks) pick_chunks(roots, path);
  jfrpath::NameCheck names;
  const Route route(path, whole_arrays(), operations_, {shape, names});
  names.verify();
  if (writer != nullptr) writer->expect(route.result());
  std::vector<Datum> rows;
  for (const Datum& root : roots) route.send(root, {}, context_, [&](const Datum& row) { rows.push_back(row); });
  return rows;
}

std::vector<Datum> Query::finish(std::vector<Datum> rows, std::size_t first_operation, Run& run) {
  jfrpath::NameCheck checked_before;
  for (const Operation* operation : Operations(operations_).subspan(first_operation)) {
    run.recordings.throw_if_cancelled();
    const Bound bound = operation->bind({Shape{}, checked_before});
    if (const std::unique_ptr<Collector> part = operation->collector()) {
      for (const Datum& row : rows) part->add(bound, row, context_);
      collectors_.push_back(operation->collector());
      collectors_.back()->merge(*part, context_);
      rows = collectors_.back()->rows();
      continue;
    }
    std::vector<Datum> changed;
    for (Datum row : rows) {
      if (operation->change(bound, row, context_)) changed.push_back(row);
    }
    rows = std::move(changed);
  }
  return rows;
}

}  // namespace jfr::query
