// What `summary` and `sizes` print.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/sizes/sizes.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr {
namespace {

using Json = nlohmann::ordered_json;
using Part = std::pair<std::string_view, std::uint64_t>;

std::uint64_t bytes_of(const EventSizes& event) { return event.bytes(); }
std::uint64_t bytes_of(const Sizes::Pool& pool) { return pool.reachable.bytes + pool.unreachable.bytes; }

template <class Rows>
auto largest_first(const Rows& rows) {
  std::vector<const typename Rows::value_type*> sorted;
  sorted.reserve(rows.size());
  for (const auto& row : rows) sorted.push_back(&row);
  std::stable_sort(sorted.begin(), sorted.end(),
                   [](auto left, auto right) { return bytes_of(left->second) > bytes_of(right->second); });
  return sorted;
}

// In parentheses, so that no field can have their names.
std::vector<Part> parts_of(const EventSizes& event) {
  std::vector<Part> parts{{"(size)", event.size_bytes}, {"(type id)", event.type_id_bytes}};
  for (const FieldSizes& field : event.fields) parts.emplace_back(field.name, field.bytes);
  if (event.spare_bytes > 0) parts.emplace_back("(spare bytes)", event.spare_bytes);
  return parts;
}

struct TopPart {
  const char* key;
  const char* label;
  std::uint64_t bytes;
};

std::array<TopPart, 8> parts_of(const Sizes& sizes) {
  std::uint64_t events = 0;
  Sizes::Pool constants;
  for (const auto& [name, event] : sizes.events) events += event.bytes();
  for (const auto& [name, pool] : sizes.pools) {
    constants.reachable += pool.reachable;
    constants.unreachable += pool.unreachable;
  }
  return {{{"events", "Events", events},
           {"undeclaredEvents", "Events of undeclared types", sizes.undeclared.bytes},
           {"reachableConstants", "Constants that events reach", constants.reachable.bytes},
           {"unreachableConstants", "Unreachable constants", constants.unreachable.bytes},
           {"checkpointOverhead", "Checkpoint overhead", sizes.checkpoint_overhead},
           {"metadata", "Metadata", sizes.metadata},
           {"supersededMetadata", "Superseded metadata", sizes.superseded_metadata},
           {"headers", "Chunk headers", sizes.headers}}};
}

double ratio(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

class TextTable {
 public:
  TextTable(Buffer& out, std::uint64_t total, bool bars) : out_(out), total_(total), bars_(bars) {}

  void heading(std::string_view title, std::string_view count = {}, std::string_view each = {}) {
    out_.append(fmt::format("\n{:<44} {:>10} {:>13} {:>9} {:>6}\n{:=<86}\n", title, count, "Bytes", each, "Share", ""));
  }

  // A row that is part of another has a count, but does not show it.
  void row(std::string_view name, Summary::Row sizes, bool is_part = false) {
    const double share = ratio(sizes.bytes, total_);
    out_.append(fmt::format("{:<44} {:>10} {:>13} {:>9} {:>5.1f}%", (is_part ? "  " : "") + visible(name),
                            is_part || sizes.count == 0 ? "" : std::to_string(sizes.count), sizes.bytes,
                            sizes.count == 0 ? "" : fmt::format("{:.2f}", ratio(sizes.bytes, sizes.count)),
                            100 * share));
    if (bars_) put_bar(share);
    out_.push_back('\n');
  }

 private:
  void put_bar(double share) {
    constexpr std::array blocks{"▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    constexpr double cells = 20;
    auto eighths = static_cast<std::size_t>(std::min(share, 1.0) * cells * blocks.size());
    if (eighths > 0) out_.push_back(' ');
    for (; eighths > 0; eighths -= std::min(eighths, blocks.size()))
      out_.append(blocks[std::min(eighths, blocks.size()) - 1]);
  }

  Buffer& out_;
  std::uint64_t total_;
  bool bars_;
};

void put_advice(Buffer& out, const Sizes& sizes, std::size_t most) {
  const std::vector<Advice> all = advise(sizes);
  if (!all.empty()) out.append(fmt::format("\nAdvice\n{:=<86}\n", ""));
  for (const Advice& advice : std::span(all).first(std::min(most, all.size()))) {
    out.append(fmt::format("{}{}{}: would save {} bytes, {:.2f} an event, {:.1f}% of the recording\n  {}\n",
                           visible(advice.type), advice.field.empty() ? "" : ".", visible(advice.field), advice.saves,
                           ratio(advice.saves, advice.events), 100 * ratio(advice.saves, sizes.bytes), advice.text));
  }
  if (all.size() > most) out.append(fmt::format("And {} smaller savings, which --verbose shows.\n", all.size() - most));
}

using NamedRows = std::vector<std::pair<std::string, Summary::Row>>;

void sort_by_count(NamedRows& rows) {
  std::sort(rows.begin(), rows.end(), [](const auto& left, const auto& right) {
    return std::tie(right.second.count, left.first) < std::tie(left.second.count, right.first);
  });
}

std::string start_time(const Summary& summary) {
  Buffer text;
  put_timestamp(text, Time::from_nanos(summary.start_nanos));
  return std::string(text.text());
}

Json to_json(const Summary::Row& row, Json before = Json::object()) {
  before.update({{"count", row.count}, {"bytes", row.bytes}});
  return before;
}

double per_event(std::uint64_t bytes, std::uint64_t events) { return std::round(ratio(bytes, events) * 1000) / 1000; }

// In ASCII, so that nothing in it acts on a terminal. A file's name need not be UTF-8.
void put_line(Buffer& out, const Json& report) {
  out.append(report.dump(-1, ' ', true, Json::error_handler_t::replace));
  out.push_back('\n');
}

}  // namespace

void put_sizes_text(Buffer& out, const Sizes& sizes, const SizesLook& look) {
  if (sizes.translated)
    out.append("This recording has format 0.9. The sizes are those of its translation to format 2.0.\n");
  TextTable table(out, sizes.bytes, look.bars);
  table.heading("Part");
  for (const TopPart& part : parts_of(sizes)) {
    if (part.bytes > 0) table.row(part.label, {0, part.bytes});
  }
  table.row("Total, uncompressed", {0, sizes.bytes});

  table.heading("Event type and field", "Count", "Per event");
  for (const auto* row : largest_first(sizes.events)) {
    const auto& [name, event] = *row;
    table.row(name, {event.count, event.bytes()});
    for (const auto& [part, bytes] : parts_of(event)) table.row(part, {event.count, bytes}, true);
  }

  table.heading("Constant pool", "Entries", "Per entry");
  for (const auto* row : largest_first(sizes.pools)) {
    const auto& [name, pool] = *row;
    table.row(name, {pool.reachable.count + pool.unreachable.count, bytes_of(pool)});
    if (pool.reachable.count > 0) table.row("  reachable", pool.reachable);
    if (pool.unreachable.count > 0) table.row("  unreachable", pool.unreachable);
  }
  put_advice(out, sizes, look.most_advice);
}

void put_sizes_json(Buffer& out, const Sizes& sizes, std::string_view file) {
  Json report{{"file", file}, {"translated", sizes.translated}, {"bytes", sizes.bytes}};
  for (const TopPart& part : parts_of(sizes)) report["parts"][part.key] = part.bytes;
  for (const char* list : {"types", "pools", "advice"}) report[list] = Json::array();
  for (const auto* row : largest_first(sizes.events)) {
    const auto& [name, event] = *row;
    Json type = to_json({event.count, event.bytes()}, {{"name", name}});
    type["perEvent"] = per_event(event.bytes(), event.count);
    for (const auto& [field, bytes] : parts_of(event))
      type["fields"].push_back({{"name", field}, {"bytes", bytes}, {"perEvent", per_event(bytes, event.count)}});
    report["types"].push_back(std::move(type));
  }
  for (const auto* row : largest_first(sizes.pools)) {
    const auto& [name, pool] = *row;
    report["pools"].push_back({{"name", name},
                               {"bytes", bytes_of(pool)},
                               {"reachable", to_json(pool.reachable)},
                               {"unreachable", to_json(pool.unreachable)}});
  }
  for (const Advice& one : advise(sizes)) {
    report["advice"].push_back({{"kind", one.kind},
                                {"type", one.type},
                                {"field", one.field.empty() ? Json() : Json(one.field)},
                                {"saves", one.saves},
                                {"perEvent", per_event(one.saves, one.events)},
                                {"text", one.text}});
  }
  put_line(out, report);
}

void put_summary_text(Buffer& out, const Summary& summary) {
  const std::string_view heading = " Event Type";
  std::size_t width = heading.size();
  NamedRows rows;
  for (const auto& [name, row] : summary.events) {
    // One absurd name must not widen every row.
    width = std::max(width, std::min<std::size_t>(rows.emplace_back(visible(name), row).first.size(), 200));
  }
  const char* prefix = summary.version == "1.0" ? "com.oracle.jdk." : "jdk.";
  rows.emplace_back(fmt::format("{}Metadata", prefix), summary.metadata);
  rows.emplace_back(fmt::format("{}Checkpoint", prefix), summary.checkpoints);
  for (const auto& [id, row] : summary.undeclared)
    rows.emplace_back(fmt::format("{} (missing event metadata)", id), row);
  sort_by_count(rows);

  const std::string start = start_time(summary);
  const Time duration = Time::from_nanos(summary.duration_nanos);
  out.append(fmt::format("\n Version: {}\n Chunks: {}\n Start: {} {} (UTC)\n Duration: {} s\n\n", summary.version,
                         summary.chunks, start.substr(0, 10), start.substr(11, 8),
                         duration.seconds + (duration.nanos >= 500'000'000 ? 1 : 0)));
  out.append(fmt::format("{:<{}}      Count  Size (bytes) \n{:=<{}}\n", heading, width, "", width + 26));
  for (const auto& [name, row] : rows)
    out.append(fmt::format(" {:<{}}{:>10}  {:>12}\n", name, width, row.count, row.bytes));
}

void put_summary_json(Buffer& out, const Summary& summary, std::string_view file) {
  Summary::Row total;
  Summary::Row undeclared;
  for (const auto& [name, row] : summary.events) total += row;
  for (const auto& [id, row] : summary.undeclared) undeclared += row;
  NamedRows rows(summary.events.begin(), summary.events.end());
  sort_by_count(rows);

  Json types = Json::array();
  for (const auto& [name, row] : rows) types.push_back(to_json(row, {{"name", name}}));
  put_line(out, {{"file", file},
                 {"version", summary.version},
                 {"chunks", summary.chunks},
                 {"start", start_time(summary)},
                 {"duration", summary.duration_nanos},
                 {"events", total.count},
                 {"types", std::move(types)},
                 {"metadata", to_json(summary.metadata)},
                 {"checkpoints", to_json(summary.checkpoints)},
                 {"undeclared", to_json(undeclared)}});
}

}  // namespace jfr
