#pragma once

#include <optional>
#include <set>

#include "analysis/sizes/summary.hpp"
#include "apps/ticket/members.hpp"

// The two files that a bundle has of its own. docs/support-tickets.md gives their format.
namespace jfr::app {

inline constexpr std::string_view checksums_name = "SHA256SUMS";
inline constexpr std::string_view summary_name = "summary.txt";

struct BundledFile {
  std::string name;
  std::uint64_t size = 0;
  std::string checksum;
  std::uint64_t replacements = 0;
  std::optional<Summary> events;  // Of a recording.
};

std::string checksums_text(const std::vector<BundledFile>& files);
std::string summary_text(const std::vector<BundledFile>& files, const std::string& policy);

// A folder or a zip archive that `bundle` wrote.
struct Manifest {
  // Nothing unless it has checksums that list its summary.
  static std::optional<Manifest> of(const std::filesystem::path& path);

  std::set<std::string> listed;
  Members members;
};

}  // namespace jfr::app
