#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "analysis/sizes/summary.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr {
namespace {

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

std::string json_members(const Summary::Row& row) {
  return fmt::format(R"("count":{},"bytes":{})", row.count, row.bytes);
}

}  // namespace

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

  // A file's name need not be UTF-8.
  std::string scratch;
  out.append(R"({"file":)");
  put_json_string(out, StoredString{StringEncoding::utf8, as_bytes(file)}.text(scratch));
  out.append(fmt::format(R"(,"version":"{}","chunks":{},"start":"{}","duration":{},"events":{},"types":[)",
                         summary.version, summary.chunks, start_time(summary), summary.duration_nanos, total.count));
  std::string_view separator;
  for (const auto& [name, row] : rows) {
    out.append(std::exchange(separator, ","));
    out.append(R"({"name":)");
    put_json_string(out, name);
    out.append(fmt::format(",{}}}", json_members(row)));
  }
  out.append(fmt::format(R"(],"metadata":{{{}}},"checkpoints":{{{}}},"undeclared":{{{}}}}})",
                         json_members(summary.metadata), json_members(summary.checkpoints), json_members(undeclared)));
  out.push_back('\n');
}

}  // namespace jfr
