#include "apps/batch/discovery.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "libjfr/io/file.hpp"
#include "libjfr/io/recording_names.hpp"

namespace jfr::app {
namespace {

namespace fs = std::filesystem;

// An archive may say `../../x` or `/x`, which must not lead out of the output folder.
fs::path entry_stem(const fs::path& entry) {
  fs::path folders;
  for (const fs::path& part : entry.parent_path().relative_path()) {
    if (part != ".." && part != ".") folders /= part;
  }
  return folders / recording_stem(entry.filename().string());
}

bool starts_with_chunk(const fs::path& path) {
  try {
    return open_recordings(path).members.front().input->read()->next().has_value();
  } catch (const Error&) {
    return false;
  }
}

class Finder {
 public:
  Finder(const InputOptions& options, const std::optional<std::string>& output_folder) : options_(options) {
    struct stat status{};
    if (output_folder && ::stat(output_folder->c_str(), &status) == 0) output_folder_ = identity_of(status);
  }

  void add_named(const fs::path& path, bool alone) {
    std::error_code ignored;  // Opening the path reports it.
    const fs::file_status status = path == "-" ? fs::file_status(fs::file_type::fifo) : fs::status(path, ignored);
    if (fs::is_directory(status)) {
      if (!is_repository(path, options_)) return walk(path, {});
      return add(path, fs::canonical(path, ignored).filename(), alone);
    }
    const fs::path stem = path == "-" ? "stdin" : recording_stem(path.filename().string());
    // One program may feed several named pipes in turn, so looking into them all first could wait for ever.
    if (fs::is_other(status) && !alone) return found_.recordings.push_back({path, path, stem});
    add(path, stem, alone);
  }

  Discovery finish() {
    std::sort(found_.files.begin(), found_.files.end());
    return std::move(found_);
  }

 private:
  void add(const fs::path& path, const fs::path& stem, bool keep_open) {
    try {
      const auto [members, skipped] = open_recordings(path, options_);
      for (const std::string& entry : skipped) skip(path.string() + "(" + entry + ")", "no recording");
      for (const auto& [entry, input] : members) {
        found_.recordings.push_back({path, path == "-" && members.size() == 1 ? "-" : input->name(),
                                     members.size() > 1 ? stem / entry_stem(entry) : stem, input->size(),
                                     keep_open || members.size() > 1 ? input : nullptr});
      }
      found_.permissions.restrict_to(members.front().input->permissions());
      for (const FileIdentity& file : members.front().input->files()) found_.files.push_back(file);
    } catch (const Error&) {
      found_.recordings.push_back({.path = path, .name = path, .stem = stem, .error = std::current_exception()});
      struct stat status{};
      if (::stat(path.c_str(), &status) == 0) found_.files.push_back(identity_of(status));
    }
  }

  void walk(const fs::path& folder, const fs::path& place) {
    found_.walked = true;
    std::vector<fs::directory_entry> entries;
    try {
      entries = list_folder(folder);
    } catch (const Error&) {
      found_.recordings.push_back({.path = folder, .name = folder, .stem = place, .error = std::current_exception()});
    }
    for (const fs::directory_entry& entry : entries) visit(entry, place);
  }

  void visit(const fs::directory_entry& entry, const fs::path& place) {
    const fs::path& path = entry.path();
    const std::string name = path.filename();
    std::error_code ignored;
    if (entry.is_symlink(ignored)) return skip(path, "a link");
    if (entry.is_directory(ignored)) {
      struct stat status{};
      if (::stat(path.c_str(), &status) == 0 && identity_of(status) == output_folder_) return;
      return is_repository_name(name) ? add(path, place / name, false) : walk(path, place / name);
    }
    if (!entry.is_regular_file(ignored)) return skip(path, "no regular file");
    if (is_recording_name(name) || (is_compressed_name(name) && starts_with_chunk(path)))
      return add(path, place / recording_stem(name), false);
    skip(path, "not named like a recording");
  }

  void skip(std::string name, const char* reason) { found_.skipped.push_back({std::move(name), reason}); }

  InputOptions options_;
  std::optional<FileIdentity> output_folder_;
  Discovery found_;
};

}  // namespace

Discovery discover(const std::vector<std::string>& names, const InputOptions& options,
                   const std::optional<std::string>& output_folder) {
  Finder finder(options, output_folder);
  for (const std::string& name : names) finder.add_named(name, names.size() == 1);
  return finder.finish();
}

void report_skipped(const Discovery& found, bool verbose, void (*say)(std::string_view)) {
  const std::vector<Discovery::Skip>& skipped = found.skipped;
  const std::size_t listed = verbose ? skipped.size() : std::min<std::size_t>(skipped.size(), 20);
  for (std::size_t index = 0; index < listed; ++index) say(skipped[index].text());
  if (listed < skipped.size()) say(fmt::format("Skipped {} more; --verbose lists them", skipped.size() - listed));
}

bool is_recording_file(const fs::path& path) {
  std::error_code ignored;
  if (path == "-" || !fs::is_regular_file(path, ignored)) return false;
  return is_recording_name(path.filename().string()) || starts_with_chunk(path);
}

}  // namespace jfr::app
