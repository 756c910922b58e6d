// The operators up to the first that collects run on the pipeline's threads. The rest run on what that one gathered.

#include "analysis/query/query.hpp"

#include <fmt/core.h>

#include <array>

#include "analysis/query/arguments.hpp"
#include "analysis/query/samples.hpp"
#include "analysis/query/shorthands.hpp"

namespace jfr::query {
namespace {

using jfrpath::Step;

// Shows fields of events that are otherwise only there to be named.
class Label : public Operation {
 public:
  explicit Label(std::vector<std::string> names) : names_(std::move(names)) {}

 private:
  Bound bind(const Binding& binding) const override {
    Bound bound{{}, binding.row};
    for (const std::string& name : names_) {
      const bool is_declared = binding.row.type != nullptr && binding.row.type->field(name) != nullptr;
      bound.terms.push_back(is_declared ? Term() : bind_optional(name, binding.row));
      if (!is_declared) bound.result.members.push_back({name, {.kind = Shape::Kind::text}});
    }
    return bound;
  }

  bool change(const Bound& bound, Datum& row, RowContext& context) const override {
    const std::span<Member> members = context.arena().array<Member>(names_.size());
    std::size_t count = 0;
    for (std::size_t at = 0; at < names_.size(); ++at) {
      const bool is_shown =
          row.kind() == Datum::Kind::object && std::ranges::count(row.object().shown(), names_[at], &Member::name) > 0;
      if (bound.terms[at].kind == Term::Kind::path && !is_shown)
        members[count++] = {names_[at], bound.terms[at].value(row, context.scratch)};
    }
    row = Datum::object(context.arena().make(Object{.members = members.first(count), .base = row}));
    return true;
  }

  std::vector<std::string> names_;
};

// Counts the rows, and keeps the first of them.
class KeepFirst : public Operation {
 public:
  KeepFirst(Rows& kept, std::size_t most) : kept_(kept), most_(most) {}

 private:
  struct Keeper : Collector {
    explicit Keeper(const KeepFirst& wanted) : wanted(wanted) {}

    void add(const Bound& /*bound*/, const Datum& row, RowContext& /*context*/) override {
      if (count++ < wanted.most_) held.push_back(RowContext::hold(row, arena_));
    }
    void merge(Collector& part, RowContext& context) override {
      Rows& kept = wanted.kept_;
      kept.count += static_cast<Keeper&>(part).count;
      for (const Datum& row : static_cast<Keeper&>(part).held) {
        if (kept.first.size() < wanted.most_) kept.first.push_back(context.detach_row(row, kept.arena, true));
      }
    }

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

template <class Step>
std::exception_ptr mistake_in(Step step) try {
  step();
  return nullptr;
} catch (const jfrpath::QueryError&) {
  return std::current_exception();
}

bool no_more(const Datum& /*row*/) { return false; }

}  // namespace

tables::Table Rows::table() const {
  tables::Table table;
  const Reach nothing;
  RowContext context(nothing);
  for (const Datum& row : first) {
    context.arena().clear();
    table.add_named(cells_of(row, context));
  }
  return table;
}

Query::Query(std::string_view text) : syntax_(jfrpath::parse_query(text)) {
  if (syntax_.selector.root == jfrpath::Root::samples) profile_named(syntax_.selector);
  expand_shorthands(syntax_);
  for (const jfrpath::Operator& syntax : syntax_.operators) {
    // What the first operator names, it reads while the chunk is there.
    if (!owned_.empty()) {
      for (const jfrpath::Argument& argument : syntax.arguments) reach_.add(argument.value);
      if (operator_called(syntax).reads_stacks)
        reach_.add(jfrpath::parse_expression("stackTrace/frames/method or startTime"));
      if (!syntax.decorator.empty())
        reach_.add(jfrpath::parse_expression("thread/javaThreadId or osThreadId or startTime or duration"));
    }
    add(make_operation(syntax));
  }
}

void Query::add(std::unique_ptr<Operation> operation) {
  operations_.push_back(operation.get());
  owned_.push_back(std::move(operation));
}

// Whole events say which recording they are from and which type they are of, where there can be several.
void Query::add_labels(bool several_recordings) {
  const jfrpath::Selector& selector = syntax_.selector;
  const auto is_predicate = [](const Step& step) { return step.kind == Step::Kind::predicate; };
  const auto keeps_rows = [](const jfrpath::Operator& one) { return operator_called(one).keeps_rows; };
  if (selector.root != jfrpath::Root::events || !std::ranges::all_of(selector.path, is_predicate) ||
      !std::ranges::all_of(syntax_.operators, keeps_rows))
    return;
  std::vector<std::string> names;
  if (several_recordings) names.emplace_back("recording");
  if (!selector.types.names_one_type()) names.emplace_back("eventType");
  for (const std::string& name : names) reach_.add(jfrpath::parse_expression(name));
  if (!names.empty()) add(std::make_unique<Label>(std::move(names)));
}

// `stackTrace/frames | len()` asks how many frames there are, but `frames/method/name | len()` how long each name is.
bool Query::whole_arrays() const {
  return !syntax_.operators.empty() && syntax_.operators[0].name == "len" && syntax_.operators[0].arguments.empty();
}

std::unique_ptr<Harvest> Query::harvest(const Recordings& recordings) {
  return std::make_unique<Harvest>(syntax_.selector, whole_arrays(), operations_, reach_, recordings.size() > 1);
}

std::size_t Query::write(Recordings& recordings, tables::Sink& sink, std::size_t limit, EventOrder order) {
  add_labels(recordings.size() > 1);
  Outlet outlet(sink, limit);
  Routing routing(syntax_.selector, whole_arrays(), operations_);
  const bool streams = !Inventory::serves(syntax_.selector) && routing.collecting() == nullptr;
  if (streams) {
    // No row may be printed before a mistake is found.
    const bool all_columns = sink.needs_columns() && limit == SIZE_MAX;
    survey(recordings, routing, outlet, all_columns);
    if (all_columns) sink.expect_no_more();
  }
  if (const std::exception_ptr mistake = meet_prerequisites(recordings, std::array{this}).front())
    std::rethrow_exception(mistake);
  if (streams) {
    stream(recordings, routing, reach_, outlet, order);
  } else {
    const std::unique_ptr<Harvest> all = harvest(recordings);
    all->outlet = &outlet;
    reap_all(recordings, std::array{this}, std::array{all.get()}, nullptr);
    all->names().verify();
    // Groups can be millions, and all have the same columns.
    if (all->collected && !syntax_.operators.empty() && syntax_.operators.back().name == "groupBy")
      sink.expect_no_more();
    finish(*all, [&](const Datum& row) {
      recordings.throw_if_cancelled();
      return outlet.put(row, context_);
    });
  }
  return limit - outlet.finish();
}

Rows Query::keep(Recordings& recordings, std::size_t most, const Reach& reach) {
  const std::size_t depth = reach_.depth + reach.depth;
  reach_.add(reach);
  reach_.depth = depth;
  Answer answer = std::move(answer_all(recordings, std::array{this}, {}, most).front());
  if (answer.mistake) std::rethrow_exception(answer.mistake);
  return std::move(answer.rows);
}

std::vector<Answer> Query::answer_all(Recordings& recordings, std::span<Query* const> queries,
                                      profiles::Profiler* profiler, std::size_t most) {
  std::vector<Answer> answers(queries.size());
  std::vector<std::unique_ptr<Harvest>> owned;
  std::vector<Harvest*> harvests;
  for (std::size_t at = 0; at < queries.size(); ++at) {
    queries[at]->add_labels(recordings.size() > 1);
    queries[at]->add(std::make_unique<KeepFirst>(answers[at].rows, most));
    harvests.push_back(owned.emplace_back(queries[at]->harvest(recordings)).get());
  }
  const std::vector<std::exception_ptr> earlier = meet_prerequisites(recordings, queries);
  reap_all(recordings, queries, harvests, profiler);
  for (std::size_t at = 0; at < queries.size(); ++at) {
    Harvest& harvest = *harvests[at];
    const std::exception_ptr later = harvest.mistake ? harvest.mistake : mistake_in([&] {
      const std::exception_ptr unknown_name = mistake_in([&] { harvest.names().verify(); });
      queries[at]->finish(harvest, no_more);
      if (unknown_name) std::rethrow_exception(unknown_name);
    });
    answers[at].mistake = earlier[at] ? earlier[at] : later;
    if (harvest.profile && !harvest.profile->entries.empty())
      answers[at].origin = harvest.profile->origin(harvest.profile->recordings.size() > 2 ? 0 : 2);
  }
  return answers;
}

// The queries about samples share one profiler.
void Query::reap_all(Recordings& recordings, std::span<Query* const> queries, std::span<Harvest* const> harvests,
                     profiles::Profiler* profiler) {
  std::vector<profiles::ProfileRequest> requests;
  std::vector<std::pair<Harvest*, std::size_t>> waiting;
  profiles::StackDetail detail{.depth = 0, .parameters = true};
  for (std::size_t at = 0; at < queries.size(); ++at) {
    const jfrpath::Query& syntax = queries[at]->syntax_;
    if (syntax.selector.root != jfrpath::Root::samples) continue;
    const profiles::ProfileRequest request = profile_named(syntax.selector);
    if (std::ranges::count(requests, request) == 0) requests.push_back(request);
    waiting.emplace_back(harvests[at], std::ranges::find(requests, request) - requests.begin());
    add_stack_detail(syntax, detail);
  }
  if (requests.empty()) return reap(recordings, harvests, profiler, true);
  profiles::Profiler own(requests, profiles::Profiler::Wants::all, detail);
  reap(recordings, harvests, &own, true);
  const auto all = std::make_shared<const std::vector<profiles::Profile>>(own.finish());
  for (const auto& [harvest, request] : waiting) harvest->profile = {all, &(*all)[request]};
}

// Returns each query's first mistake in them.
std::vector<std::exception_ptr> Query::meet_prerequisites(Recordings& recordings, std::span<Query* const> queries) {
  struct Need {
    std::size_t query;
    Operation& needing;
    const Operation* collecting;
    std::unique_ptr<Harvest> harvest;
  };
  std::deque<Need> needs;
  std::vector<Harvest*> harvests;
  for (std::size_t at = 0; at < queries.size(); ++at) {
    for (const auto& operation : queries[at]->owned_) {
      const std::optional<Operation::Prerequisite> first = operation->prerequisite();
      if (!first) continue;
      Need& need = needs.emplace_back(Need{at, *operation, &first->collecting});
      need.harvest =
          std::make_unique<Harvest>(first->rows, false, Operations(&need.collecting, 1), queries[at]->reach_, false);
      harvests.push_back(need.harvest.get());
    }
  }
  if (!needs.empty()) reap(recordings, harvests, nullptr, false);
  std::vector<std::exception_ptr> mistakes(queries.size());
  for (Need& need : needs) {
    std::exception_ptr& mistake = mistakes[need.query];
    if (!mistake) mistake = need.harvest->mistake;
    if (!mistake) mistake = mistake_in([&] { need.harvest->names().verify(); });
    need.needing.supply(std::move(need.harvest->collected));
  }
  return mistakes;
}

void Query::check(Recordings& recordings, std::span<const std::shared_ptr<const Metadata>> metadata) {
  if (Inventory::serves(syntax_.selector)) {
    keep(recordings, 0);
    return;
  }
  const auto check_routing = [&](Routing routing) {
    for (const auto& types : metadata) routing.routes(*types);
    routing.names().verify();
  };
  for (const Operation* operation : operations_) {
    if (const std::optional<Operation::Prerequisite> first = operation->prerequisite()) {
      const Operation* const only = &first->collecting;
      check_routing({first->rows, false, {&only, 1}});
    }
  }
  check_routing({syntax_.selector, whole_arrays(), operations_});
}

void Query::finish(Harvest& harvest, Emit emit) {
  if (harvest.profile) {
    Arena arena;
    jfrpath::NameCheck names;
    return send(sample_rows(*harvest.profile, syntax_, arena), sample_shape(), syntax_.selector.path, names,
                harvest.outlet, emit);
  }
  if (!harvest.inventory) {
    return pass_on([&](RowContext& context, Emit next) { harvest.collected->emit_rows(context, next); },
                   harvest.routing.changes().size() + 1, emit);
  }
  std::vector<Datum> rows = harvest.inventory->rows();
  jfrpath::Path path = syntax_.selector.path;
  if (syntax_.selector.root == jfrpath::Root::chunks) pick_chunks(rows, path);
  send(rows, Shape::of(rows), path, harvest.inventory->names(), harvest.outlet, emit);
}

void Query::send(std::span<const Datum> rows, const Shape& shape, const jfrpath::Path& path, jfrpath::NameCheck& names,
                 Outlet* outlet, Emit emit) {
  const Route route(path, whole_arrays(), operations_, {shape, names});
  names.verify();
  if (outlet != nullptr) outlet->expect(route.result());
  const auto source = [&](RowContext& context, Emit next) {
    bool wanted = true;
    for (const Datum& root : rows) {
      context.arena().clear();
      route.send(root, {}, context, [&](const Datum& row) { wanted = wanted && next(row); });
    }
  };
  pass_on(source, 0, emit);
}

// Sends rows that have left their chunks through the operations from one on, without a list of them anywhere.
void Query::pass_on(Source source, std::size_t first_operation, Emit emit) {
  if (first_operation >= operations_.size()) return source(context_, emit);
  const Operation& operation = *operations_[first_operation];
  jfrpath::NameCheck checked_before;
  const Bound bound = operation.bind({Shape{}, checked_before});
  const std::unique_ptr<Collector> total = operation.collector();
  if (!total) {
    const auto changed = [&](RowContext& context, Emit next) {
      source(context, [&](Datum row) { return !operation.change(bound, row, context) || next(row); });
    };
    return pass_on(changed, first_operation + 1, emit);
  }
  constexpr std::size_t rows_in_a_part = 1 << 16;
  RowContext merging(reach_);
  std::unique_ptr<Collector> part = operation.collector();
  std::size_t rows = 0;
  source(context_, [&](const Datum& row) {
    part->add(bound, row, context_);
    if (++rows % rows_in_a_part == 0) total->merge(*std::exchange(part, operation.collector()), merging);
    return !part->satisfied() && !total->satisfied();
  });
  total->merge(*std::exchange(part, nullptr), merging);
  pass_on([&](RowContext& context, Emit next) { total->emit_rows(context, next); }, first_operation + 1, emit);
}

std::vector<Answer> answer_all(Recordings& recordings, std::span<const std::string> texts,
                               profiles::Profiler* profiler) {
  std::deque<Query> owned;
  std::vector<Query*> queries;
  for (const std::string& text : texts) queries.push_back(&owned.emplace_back(text));
  return Query::answer_all(recordings, queries, profiler);
}

}  // namespace jfr::query
