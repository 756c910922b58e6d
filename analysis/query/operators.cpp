#include <fmt/core.h>

#include <array>

#include "analysis/query/arguments.hpp"
#include "filters/selection/suggestions.hpp"

namespace jfr::query {
namespace {

constexpr auto all_operators = std::to_array<OperatorInfo>({
    {"count", "", "How many rows there are", make_statistics},
    {"sum", "[p]", "The sum, and how many numbers went into it", make_statistics},
    {"stats", "[p]", "count, min, max, avg and stddev", make_statistics},
    {"quantiles", "0.5, 0.99[, path=p]", "Exact quantiles, by nearest rank", make_statistics},
    {"sketch", "[p]", "stats, with p50, p90 and p99", make_statistics},
    {"timerange", "[p][, duration=p, format=text]", "The earliest and the latest time", make_time_range},
    {"groupBy",
     "p[ as name], ...[, count() as n, sum(p), p99(p), ...][, agg=name, value=p, sortBy=key|value, asc=false]",
     "A row for each key, the largest first. The aggregates are count, sum, avg, min, max, stddev, median, p0 to p100, "
     "quantile, percentile, first, last, distinct and set",
     make_group_by},
    {"top", "n[, by=p, asc=false]", "The first n rows in that order", make_top, true},
    {"sortBy", "p, ...[, asc=false]", "All rows, the largest first", make_sort, true},
    {"head", "n", "The first n rows", make_head_or_tail, true},
    {"tail", "n", "The last n rows", make_head_or_tail, true},
    {"distinct", "[p]", "The first row with each value", make_distinct, true},
    {"latest", "[p][, per=key]", "The rows that have the greatest p, such as the last batch of a periodic event",
     make_latest, true},
    {"share", "[p]", "Adds each row's share of the sum", make_share, true},
    {"stackprofile", "[direction=top-down|bottom-up, buckets=10, minPct=1, value=p]",
     "A tree of the calls in the stacks, with a timeline for each", make_call_tree, false, true},
    {"flamegraph", "[direction=bottom-up|top-down, minPct=1, value=p]",
     "A flame graph in text, with a row for each box", make_call_tree, false, true},
    {"select", "p[ as name], ...", "Only these fields or expressions", make_select},
    {"filter", "predicate", "Only the rows that match", make_filter, true},
    {"decorateByTime", "TYPE, fields=a,b[, thread=same|any, threadPath=p, decoratorThreadPath=p]",
     "Adds $decorator.a from the first TYPE event that overlaps, on the same thread or on any", make_join, true},
    {"decorateByKey", "TYPE, key=p, decoratorKey=p, fields=a,b",
     "Adds $decorator.a from the first TYPE event with an equal key", make_join, true},
    {"crossref", "", "After constants/TYPE: how many of its entries events reach", make_cross_reference},
    {"len", "[p]", "The length of a text or an array", make_transform},
    {"uppercase", "[p]", "The text in capitals", make_transform},
    {"lowercase", "[p]", "The text in small letters", make_transform},
    {"trim", "[p]", "The text without spaces at its ends", make_transform},
    {"contains", "[p,] text", "Whether the text is in it", make_transform},
    {"replace", "[p,] old, new", "The text with every old replaced", make_transform},
    {"abs", "[p]", "The number without its sign", make_transform},
    {"round", "[p]", "The nearest whole number", make_transform},
    {"floor", "[p]", "The number rounded down", make_transform},
    {"ceil", "[p]", "The number rounded up", make_transform},
    {"asDateTime", "[p][, format=text]", "The time as text, in UTC", make_transform},
    {"formatDuration", "[p]", "The timespan as text", make_transform},
});

}  // namespace

std::span<const OperatorInfo> operators() { return all_operators; }

const OperatorInfo& operator_called(const jfrpath::Operator& syntax) {
  const auto* info = std::ranges::find(all_operators, syntax.name, &OperatorInfo::name);
  if (info == all_operators.end()) {
    std::vector<std::string> names;
    names.reserve(all_operators.size());
    for (const OperatorInfo& known : all_operators) names.emplace_back(known.name);
    syntax.place.fail(fmt::format("there is no operator {}{}", syntax.name, filters::suggestion(syntax.name, names)));
  }
  return *info;
}

std::unique_ptr<Operation> make_operation(const jfrpath::Operator& syntax) {
  const OperatorInfo& info = operator_called(syntax);
  Arguments arguments(syntax, info.usage);
  std::unique_ptr<Operation> operation = info.make(arguments);
  arguments.finish();
  return operation;
}

}  // namespace jfr::query
