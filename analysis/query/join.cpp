// decorateByTime and decorateByKey. A pass of its own first gathers the decorators.

#include <limits>
#include <numeric>

#include "analysis/query/key_table.hpp"
#include "analysis/query/projection.hpp"

namespace jfr::query {
namespace {

constexpr std::int64_t earliest = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t latest = std::numeric_limits<std::int64_t>::max();

// Half-open. An event without a duration takes one nanosecond.
struct Period {
  std::int64_t start = 0;
  std::int64_t end = 0;
};

// The events that a join draws on, by key and then by start.
class JoinTable {
 public:
  explicit JoinTable(std::size_t width) : width_(width) {}

  // As a Collector's. `values` has `width` members.
  void add(const Datum& key, Period period, std::span<const Member> values, RowContext& context);
  void merge(JoinTable& part, RowContext& context);
  // After the last merge.
  void sort();

  // The values of the event with this key that starts first, of those that overlap the period. Null if there is none.
  const Datum* find(const Datum& key, Period period, RowContext& context) const;

 private:
  struct Entry {
    Period period;  // After sort(), the end is the latest of this and the key's earlier entries.
    Datum* values;
    std::size_t key;
  };

  std::size_t width_;
  KeyTable keys_;
  std::vector<Entry> entries_;
  Arena arena_;

  std::vector<std::vector<Entry>> parts_;
  std::vector<Arena> adopted_;
  std::vector<std::size_t> first_of_key_;
};

void JoinTable::add(const Datum& key, Period period, std::span<const Member> values, RowContext& context) {
  const std::size_t number = keys_.add_local(key, context);
  const std::span<Datum> copies = arena_.array<Datum>(width_);
  std::ranges::transform(values, copies.begin(),
                         [&](const Member& member) { return RowContext::hold(member.value, arena_); });
  entries_.push_back({period, copies.data(), number});
}

void JoinTable::merge(JoinTable& part, RowContext& context) {
  const std::vector<std::uint32_t> numbers = keys_.merge(part.keys_, context);
  for (Entry& entry : part.entries_) {
    entry.key = numbers[entry.key];
    for (Datum& value : std::span(entry.values, width_)) {
      if (!value.is_scalar()) value = context.detach(value, arena_);
    }
  }
  parts_.push_back(std::move(part.entries_));
  adopted_.push_back(std::move(part.arena_));
}

void JoinTable::sort() {
  first_of_key_.assign(keys_.size() + 1, 0);
  for (const auto& part : parts_) {
    for (const Entry& entry : part) ++first_of_key_[entry.key + 1];
  }
  std::partial_sum(first_of_key_.begin(), first_of_key_.end(), first_of_key_.begin());
  entries_.resize(first_of_key_.back());
  std::vector<std::size_t> next = first_of_key_;
  for (const auto& part : std::exchange(parts_, {})) {
    for (const Entry& entry : part) entries_[next[entry.key]++] = entry;
  }
  const auto start = [](const Entry& entry) { return entry.period.start; };
  for (std::size_t key = 0; key < keys_.size(); ++key) {
    const std::span<Entry> same(entries_.data() + first_of_key_[key], entries_.data() + first_of_key_[key + 1]);
    if (!std::ranges::is_sorted(same, {}, start)) std::ranges::stable_sort(same, {}, start);
    for (std::size_t at = 1; at < same.size(); ++at)
      same[at].period.end = std::max(same[at].period.end, same[at - 1].period.end);
  }
}

const Datum* JoinTable::find(const Datum& key, Period period, RowContext& context) const {
  const std::optional<std::size_t> number = keys_.find(key, context);
  if (!number) return nullptr;
  const Entry* last = entries_.data() + first_of_key_[*number + 1];
  const Entry* found = std::partition_point(entries_.data() + first_of_key_[*number], last,
                                            [&](const Entry& entry) { return entry.period.end <= period.start; });
  return found != last && found->period.start < period.end ? found->values : nullptr;
}

// Names change and constants' keys are a chunk's own, so a thread goes by its Java id, or else by its negated OS id.
Datum thread_id(const Datum& thread, RowContext& context) {
  if (thread.is_scalar() || thread.is_array()) return thread;
  const auto field = [&](std::string_view name) {
    if (thread.kind() == Datum::Kind::stored) return field_by_name(thread.stored(), name, context.scratch);
    const Datum* member = thread.object().find(name);
    return member == nullptr ? Datum() : *member;
  };
  const auto look_up = [&] {
    if (const Datum java = field("javaThreadId"); java.is_number() && java.number() > 0) return java;
    const Datum native = field("osThreadId");
    return native.kind() == Datum::Kind::integer ? Datum::integer(-native.integer()) : Datum();
  };
  const Constant* constant = thread.kind() == Datum::Kind::stored ? thread.stored().constant() : nullptr;
  if (constant == nullptr) return look_up();
  const auto [entry, is_new] = context.thread_ids.try_emplace(constant);
  if (is_new) entry->second = look_up();
  return entry->second;
}

// Two JVMs give their threads the same ids.
Datum in_recording(const Datum& id, std::size_t recording, Arena& arena) {
  if (recording == 0 || id.is_null()) return id;
  constexpr int id_bits = 40;
  if (id.kind() == Datum::Kind::integer) return Datum::integer(id.integer() + (jfrpath::Integer{recording} << id_bits));
  return make_object({{"recording", Datum::integer(recording)}, {"id", id}}, arena);
}

// One side of a join. Its terms are the key, the start and the duration.
struct Side {
  static constexpr std::size_t term_count = 3;

  std::vector<Term> bind(const Binding& binding) const {
    Term bound_key = any_thread ? Term{.constant = Datum::integer(1)} : bind_value(key, binding.row, binding.check);
    return {std::move(bound_key), bind_optional("startTime", binding.row), bind_optional("duration", binding.row)};
  }

  Datum key_of(const Bound& bound, const Datum& row, RowContext& context) const {
    const Datum value = bound.terms[0].value(row, context.scratch);
    return by_time ? in_recording(thread_id(value, context), context.recording_of(row), context.arena()) : value;
  }

  static std::optional<Period> period_of(const Bound& bound, const Datum& row, RowContext& context) {
    const Datum start = bound.terms[1].value(row, context.scratch);
    if (start.kind() != Datum::Kind::integer) return std::nullopt;
    const Datum duration = bound.terms[2].value(row, context.scratch);
    const jfrpath::Integer length = duration.kind() == Datum::Kind::integer ? duration.integer() : 0;
    const auto narrow = [](jfrpath::Integer time) {
      return static_cast<std::int64_t>(std::clamp<jfrpath::Integer>(time, earliest + 1, latest - 1));
    };
    return Period{narrow(start.integer()), narrow(start.integer() + std::max<jfrpath::Integer>(length, 1))};
  }

  Expression key;
  bool by_time = false;
  bool any_thread = false;  // Then all of a recording has one key.
};

// Collects the decorators.
class Decorators : public Operation {
 public:
  struct Table : Collector {
    explicit Table(const Decorators& wanted) : wanted(wanted), table(wanted.fields.size()) {}

    void add(const Bound& bound, const Datum& row, RowContext& context) override {
      const Datum key = wanted.side.key_of(bound, row, context);
      const std::optional<Period> period = Side::period_of(bound, row, context);
      if (key.is_null() || (!period && wanted.side.by_time)) return;
      table.add(key, period.value_or(Period{}),
                wanted.fields.members(std::span(bound.terms).subspan(Side::term_count), row, context), context);
    }
    void merge(Collector& part, RowContext& context) override { table.merge(static_cast<Table&>(part).table, context); }

    const Decorators& wanted;
    JoinTable table;
  };

  Decorators(Side side, const std::vector<jfrpath::Argument>& fields)
      : side(std::move(side)), fields(fields, "$decorator.") {}

  Bound bind(const Binding& binding) const override {
    Bound bound{side.bind(binding)};
    bound.result = fields.bind(binding, bound.terms);
    return bound;
  }
  std::unique_ptr<Collector> collector() const override { return std::make_unique<Table>(*this); }

  Side side;
  Projection fields;
};

class Join : public Operation {
 public:
  Join(jfrpath::Selector selector, Side side, Decorators decorators)
      : selector_(std::move(selector)), side_(std::move(side)), decorators_(std::move(decorators)) {}

  Bound bind(const Binding& binding) const override {
    Bound bound{side_.bind(binding), binding.row};
    std::vector<Shape::Member>& members = bound.result.members;
    for (std::size_t index = 0; index < decorators_.fields.size(); ++index) {
      const std::string name(decorators_.fields.name(index));
      std::erase_if(members, [&](const Shape::Member& member) { return member.name == name; });
      members.push_back({name, field_shape(index, binding.metadata)});
    }
    return bound;
  }

  std::optional<Prerequisite> prerequisite() const override { return Prerequisite{selector_, decorators_}; }

  void supply(std::unique_ptr<Collector> collected) override {
    gathered_ = std::move(collected);
    table_ = &static_cast<Decorators::Table&>(*gathered_).table;
    table_->sort();
  }

  bool change(const Bound& bound, Datum& row, RowContext& context) const override {
    const Datum key = side_.key_of(bound, row, context);
    const std::optional<Period> period =
        side_.by_time ? Side::period_of(bound, row, context) : Period{earliest, latest};
    row = decorated(row, key.is_null() || !period ? nullptr : table_->find(key, *period, context), context.arena());
    return true;
  }

 private:
  // Known only where one declared type gives the field.
  Shape field_shape(std::size_t index, const Metadata* metadata) const {
    jfrpath::NameCheck ignored;
    const auto types = metadata == nullptr ? std::vector<const Type*>() : selected_types(selector_, *metadata, ignored);
    if (types.size() != 1) return {};
    const Shape row = bind_path(selector_.path, Shape::of(*types[0]), ignored).shape.element();
    const Shape field = decorators_.bind({row, ignored}).result.members[index].shape;
    return field.kind == Shape::Kind::absent ? Shape{} : field;
  }

  Datum decorated(const Datum& row, const Datum* values, Arena& arena) const {
    const Projection& fields = decorators_.fields;
    const bool extends = row.kind() == Datum::Kind::object && row.object().json.empty();
    Object object = extends ? row.object() : Object{.base = row};
    if (row.kind() == Datum::Kind::object) object.recording = row.object().recording;
    const std::span<Member> members = arena.array<Member>(object.members.size() + fields.size());
    auto end = std::ranges::copy(object.shown(), members.begin()).out;
    for (std::size_t index = 0; index < fields.size(); ++index) {
      const auto place = std::ranges::find(members.begin(), end, fields.name(index), &Member::name);
      if (place == end) ++end;
      *place = {fields.name(index), values == nullptr ? Datum() : values[index]};
    }
    object.members = {members.begin(), std::ranges::copy(object.members.last(object.hidden), end).out};
    return Datum::object(arena.make(object));
  }

  jfrpath::Selector selector_;
  Side side_;
  Decorators decorators_;
  std::unique_ptr<Collector> gathered_;
  JoinTable* table_ = nullptr;
};

}  // namespace

std::unique_ptr<Operation> make_join(Arguments& arguments) {
  const jfrpath::Operator& syntax = arguments.syntax();
  if (syntax.decorator.empty() || syntax.decorator[0].root != jfrpath::Root::events)
    arguments.fail(syntax.place, "a join needs an event type");
  const jfrpath::Selector& selector = syntax.decorator[0];
  std::vector<jfrpath::Argument> fields;
  for (Expression& field : arguments.named_list("fields")) fields.push_back({std::move(field)});
  Side mine{.by_time = syntax.name == "decorateByTime"};
  mine.any_thread = mine.by_time && arguments.choice("thread", {"same", "any"}) == "any";
  Side theirs = mine;
  if (mine.by_time && !mine.any_thread) {
    Expression their_thread = arguments.implied_field("thread");
    their_thread.path[0].place = {selector.place.source, selector.place.offset, 0};
    mine.key = arguments.named("threadPath").value_or(arguments.implied_field("thread"));
    theirs.key = arguments.named("decoratorThreadPath").value_or(their_thread);
  } else if (!mine.by_time) {
    mine.key = arguments.require("key");
    theirs.key = arguments.require("decoratorKey");
  }
  return std::make_unique<Join>(selector, std::move(mine), Decorators(std::move(theirs), fields));
}

}  // namespace jfr::query
