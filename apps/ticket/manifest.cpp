#include "apps/ticket/manifest.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace jfr::app {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t checksum_size = 64;
constexpr std::size_t largest_list = 64 << 20;

// Empty unless every byte is as checksums_text() writes it.
std::set<std::string> names_in(const filters::TextSource& checksums) {
  const std::unique_ptr<Window> window = checksums.open();
  const std::string_view text = as_text(window->peek(largest_list));
  if (text.size() >= largest_list) return {};
  std::set<std::string> names;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view line = filters::line_at(text, at);
    if (filters::skip(line, 0, filters::is_hex) != checksum_size || !filters::has_at(line, checksum_size, "  ") ||
        !line.ends_with('\n'))
      return {};
    names.emplace(filters::Span{checksum_size + 2, line.size() - 1}.of(line));
    at += line.size();
  }
  return names;
}

}  // namespace

std::string checksums_text(const std::vector<BundledFile>& files) {
  std::string text;
  for (const BundledFile& file : files) text += fmt::format("{}  {}\n", file.checksum, file.name);
  return text;
}

std::string summary_text(const std::vector<BundledFile>& files, const std::string& policy) {
  Buffer text;
  text.append(fmt::format("Sanitised by jfr-tool under the policy '{}'\n\n{:>12}  {:>12}  {}\n", policy, "Bytes",
                          "Replacements", "File"));
  for (const BundledFile& file : files)
    text.append(fmt::format("{:>12}  {:>12}  {}\n", file.size, file.replacements, file.name));
  for (const BundledFile& file : files) {
    if (!file.events) continue;
    text.append(fmt::format("\n==> {} <==\n", file.name));
    put_summary_text(text, *file.events);
  }
  return std::string(text.text());
}

std::optional<Manifest> Manifest::of(const fs::path& path) try {
  std::error_code ignored;
  const bool is_folder = fs::is_regular_file(path / checksums_name, ignored);
  if (!is_folder && !is_zip_file(path)) return {};
  Manifest manifest{.members = is_folder ? members_of_folder(path) : members_of_zip(path)};
  const std::vector<Member>& files = manifest.members.files;
  const auto checksums = std::ranges::find(files, fs::path(checksums_name), &Member::place);
  if (checksums == files.end() || std::ranges::count(files, checksums->place, &Member::place) > 1) return {};
  manifest.listed = names_in(checksums->source);
  if (!manifest.listed.contains(std::string(summary_name))) return {};
  return manifest;
} catch (const Error&) {  // Whoever reads it next reports that.
  return {};
}

}  // namespace jfr::app
