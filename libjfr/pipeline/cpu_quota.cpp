#include "libjfr/pipeline/cpu_quota.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

namespace jfr {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

std::vector<Words> read_table(const fs::path& path, char separator, int most_splits = 100) {
  std::vector<Words> rows;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);)
    rows.emplace_back(absl::StrSplit(line, absl::MaxSplits(separator, most_splits)));
  return rows;
}

bool lists_cpu(const std::string& controllers) { return ("," + controllers + ",").find(",cpu,") != std::string::npos; }

// Version 2 has both numbers in one file, with `max` for no limit. Version 1 has two files, and -1.
std::size_t quota_in(const fs::path& folder) {
  Words words;
  for (const char* name : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
    for (const Words& row : read_table(folder / name, ' ')) words.insert(words.end(), row.begin(), row.end());
  }
  std::uint64_t quota = 0;
  std::uint64_t period = 0;
  const bool limited = words.size() == 2 && absl::SimpleAtoi(words[0], &quota) && absl::SimpleAtoi(words[1], &period);
  return limited && quota > 0 && period > 0 ? (quota - 1) / period + 1 : SIZE_MAX;
}

// A group is bound by those above it too. A container sees only the part of the tree below the mount's `top`.
std::size_t quota_along(fs::path folder, const fs::path& top, const fs::path& group) {
  std::size_t least = quota_in(folder);
  for (const fs::path& step : group.lexically_relative(top)) {
    if (step == ".." || step == ".") break;
    least = std::min(least, quota_in(folder /= step));
  }
  return least;
}

}  // namespace

std::optional<std::size_t> cpu_quota(const fs::path& root) {
  const std::vector<Words> groups = read_table(root / "proc/self/cgroup", ':', 2);
  std::size_t least = SIZE_MAX;
  for (const Words& mount : read_table(root / "proc/self/mountinfo", ' ')) {
    if (mount.size() < 10) continue;
    const std::string& kind = mount[mount.size() - 3];
    if (kind != "cgroup2" && (kind != "cgroup" || !lists_cpu(mount.back()))) continue;
    for (const Words& group : groups) {
      if (group.size() == 3 && (kind == "cgroup2" ? group[1].empty() : lists_cpu(group[1])))
        least = std::min(least, quota_along(root / fs::path(mount[4]).relative_path(), mount[3], group[2]));
    }
  }
  return least == SIZE_MAX ? std::nullopt : std::optional(least);
}

}  // namespace jfr
