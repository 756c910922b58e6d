#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/sizes/sizes.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr {
namespace {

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

std::string json_string(std::string_view text) {
  // A file's name need not be UTF-8.
  std::string scratch;
  Buffer json;
  put_json_string(json, StoredString{StringEncoding::utf8, as_bytes(text)}.text(scratch));
  return std::string(json.text());
}

template <class Items, class Render>
std::string joined(const Items& items, Render render) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : ",").append(render(item));
  return text;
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
  const auto top_part = [](const TopPart& part) { return fmt::format(R"("{}":{})", part.key, part.bytes); };
  const auto event_type = [](const auto* row) {
    const EventSizes& event = row->second;
    const auto field = [&](const Part& part) {
      return fmt::format(R"({{"name":{},"bytes":{},"perEvent":{:.3f}}})", json_string(part.first), part.second,
                         ratio(part.second, event.count));
    };
    return fmt::format(R"({{"name":{},"count":{},"bytes":{},"perEvent":{:.3f},"fields":[{}]}})",
                       json_string(row->first), event.count, event.bytes(), ratio(event.bytes(), event.count),
                       joined(parts_of(event), field));
  };
  const auto pool = [](const auto* row) {
    const auto [reachable, unreachable] = row->second;
    return fmt::format(
        R"({{"name":{},"bytes":{},"reachable":{{"count":{},"bytes":{}}},"unreachable":{{"count":{},"bytes":{}}}}})",
        json_string(row->first), bytes_of(row->second), reachable.count, reachable.bytes, unreachable.count,
        unreachable.bytes);
  };
  const auto advice = [](const Advice& one) {
    return fmt::format(R"({{"kind":"{}","type":{},"field":{},"saves":{},"perEvent":{:.3f},"text":"{}"}})", one.kind,
                       json_string(one.type), one.field.empty() ? "null" : json_string(one.field), one.saves,
                       ratio(one.saves, one.events), one.text);
  };
  out.append(
      fmt::format(R"({{"file":{},"translated":{},"bytes":{},"parts":{{{}}},"types":[{}],"pools":[{}],"advice":[{}]}})",
                  json_string(file), sizes.translated, sizes.bytes, joined(parts_of(sizes), top_part),
                  joined(largest_first(sizes.events), event_type), joined(largest_first(sizes.pools), pool),
                  joined(advise(sizes), advice)));
  out.push_back('\n');
}

}  // namespace jfr
