#include "analysis/query/samples.hpp"

#include "analysis/query/operation.hpp"

namespace jfr::query {
namespace {

using profiles::no_frame;

// Deep enough to get from a park to the code that asked for the lock.
constexpr std::size_t depth_of_caller = 12;
constexpr std::size_t hidden_members = 4;

std::set<std::string, std::less<>> names_in(const jfrpath::Query& query) {
  Reach reach;
  reach.add(jfrpath::Expression{.kind = jfrpath::Expression::Kind::path, .path = query.selector.path});
  for (const jfrpath::Operator& one : query.operators) {
    for (const jfrpath::Argument& argument : one.arguments) reach.add(argument.value);
    if (operator_called(one).reads_stacks) reach.names.emplace("frames");
  }
  return reach.names;
}

}  // namespace

profiles::ProfileRequest profile_named(const jfrpath::Selector& selector) {
  const auto& names = selector.types.alternatives;
  const auto request = profiles::ProfileRequest::named(names.size() == 1 ? names.front().glob : "");
  if (request.kind == profiles::ProfileKind::events) {
    selector.place.fail("expected samples/cpu, wall, alloc, lock, live or nativemem");
  }
  return request;
}

void add_stack_detail(const jfrpath::Query& query, profiles::StackDetail& detail) {
  const auto names = names_in(query);
  const bool shows_rows = std::ranges::all_of(
      query.operators, [](const jfrpath::Operator& one) { return operator_called(one).keeps_rows; });
  if (shows_rows || names.contains("method") || names.contains("line"))
    detail.depth = std::max<std::size_t>(detail.depth, 1);
  if (names.contains("caller")) detail.depth = std::max(detail.depth, depth_of_caller);
  if (names.contains("frames")) detail.depth = SIZE_MAX;
  if (shows_rows || names.contains("thread") || names.contains("threadId"))
    detail.threads = profiles::StackDetail::Threads::by_id;
  detail.lines |= names.contains("line");
}

std::vector<Datum> sample_rows(const profiles::Profile& profile, const jfrpath::Query& query, Arena& arena) {
  const profiles::StackTable& table = *profile.table;
  const auto names = names_in(query);
  const auto name_of = [&](std::uint32_t frame) {
    return frame == no_frame ? Datum() : Datum::text(table.name_of(frame));
  };
  const auto number_of = [&](std::uint32_t frame) {
    return frame == no_frame || table.frames()[frame].line == 0 ? Datum() : Datum::integer(table.frames()[frame].line);
  };
  std::vector<Datum> rows;
  rows.reserve(profile.entries.size());
  for (const auto& [place, weight, shown] : profile.entries) {
    const auto stack = table.stack(place.stack);
    const bool has_stack = table.name_of(stack.front()) != profiles::no_stack;
    const std::span<Datum> frames = arena.array<Datum>(names.contains("frames") ? stack.size() : 0);
    std::ranges::transform(stack.first(frames.size()), frames.begin(), name_of);
    const bool needs_caller = has_stack && names.contains("caller");
    rows.push_back(make_object({{"method", has_stack ? name_of(stack.front()) : Datum()},
                                {"class", name_of(place.object_class)},
                                {"thread", name_of(place.thread)},
                                {"weight", Datum::integer(weight.amount, profile.unit)},
                                {"samples", Datum::integer(profile.period > 0 ? shown : weight.events)},
                                {"events", Datum::integer(weight.events)},
                                {"line", number_of(stack.front())},
                                {"threadId", number_of(place.thread)},
                                {"caller", needs_caller ? name_of(caller_in(table, place.stack)) : Datum()},
                                {"frames", Datum::list(frames)}},
                               arena, {.hidden = hidden_members}));
  }
  return rows;
}

Shape sample_shape() {
  const Shape text{.kind = Shape::Kind::text};
  const Shape number{.kind = Shape::Kind::number};
  return {.kind = Shape::Kind::structure,
          .members = {{"method", text},
                      {"class", text},
                      {"thread", text},
                      {"weight", number},
                      {"samples", number},
                      {"events", number},
                      {"line", number, true},
                      {"threadId", number, true},
                      {"caller", text, true},
                      {"frames", {.kind = Shape::Kind::text, .array = true}, true}}};
}

}  // namespace jfr::query
