#include "apps/ticket/contents.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "apps/cli/flags.hpp"
#include "apps/cli/messages.hpp"
#include "apps/options/map_file.hpp"
#include "apps/ticket/manifest.hpp"
#include "filters/selection/names.hpp"
#include "libjfr/io/recording_names.hpp"
#include "libjfr/io/text_file.hpp"

namespace jfr::app {
namespace {

namespace fs = std::filesystem;
using Content = filters::TextReader::Content;

void leave_out(const std::string& name, std::string_view reason) {
  report(fmt::format("Left out {}: {}", name, reason));
}

// A copy is written unpacked.
fs::path unpacked(const fs::path& place) {
  return is_compressed_name(place.filename().string()) ? place.parent_path() / place.stem() : place;
}

class Finder {
 public:
  explicit Finder(const Contents::Options& options) : options_(options) {}

  void add_named(const fs::path& path, bool alone) {
    struct stat status{};
    if (path != "-" && ::stat(path.c_str(), &status) != 0) throw_system_error(path, "open");
    if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
      throw UsageError(path.string() + ": a bundle is made of files and folders; save the stream to a file first");
    if (is_output(path)) throw UsageError(path.string() + ": it is also an input; choose another output");
    if (S_ISREG(status.st_mode)) return add_file(path, {});
    if (is_repository(path, options_.input)) return add_recording(path, {});
    walk(path, alone ? fs::path() : fs::canonical(path).filename());
  }

  Contents finish() { return std::move(contents_); }

 private:
  bool is_output(const fs::path& path) const {
    std::error_code absent;
    return fs::equivalent(path, options_.output, absent);
  }

  bool is_excluded(const std::string& name, const fs::path& place) const {
    const bool excluded = std::ranges::any_of(options_.excluded, [&](const std::string& glob) {
      return filters::glob_matches(glob, place.filename().string()) || filters::glob_matches(glob, place.string());
    });
    if (excluded) leave_out(name, "--exclude names it");
    return excluded;
  }

  void walk(const fs::path& folder, const fs::path& place) {
    for (const fs::directory_entry& entry : list_folder(folder)) {
      const fs::path& path = entry.path();
      const fs::file_status status = entry.symlink_status();
      if (fs::is_regular_file(status))
        add_file(path, place);
      else if (!fs::is_directory(status))
        warn(fmt::format("left out {}, which is a link or no regular file; name it to include it", path.string()));
      else if (is_excluded(path, place / path.filename()))
        continue;
      else if (is_repository_name(path.filename().string()))
        add_recording(path, place);
      else
        walk(path, place / path.filename());
    }
  }

  void add_file(const fs::path& path, const fs::path& folder) {
    const Member file{folder / path.filename(), file_source(path)};
    if (is_output(path)) {
      if (!Manifest::of(path)) throw UsageError(path.string() + ": it is also an input; choose another output");
      return leave_out(path, "it is the earlier bundle");
    }
    if (is_excluded(path, file.place)) return;
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) throw_system_error(path, "open");
    if (was_read_as_text(status)) return leave_out(path, "this run reads it as a key, rules or a list");
    if (!seen_.insert(identity_of(status)).second) return;
    contents_.files.push_back(identity_of(status));
    contents_.permissions.restrict_to(permissions_of(status));
    if (is_zip_file(path) ? add_archive(path, unpacked(file.place)) : add(file)) add_recording(path, folder);
  }

  // Both return whether there is a recording, which is left to the caller.
  bool add_archive(const fs::path& path, const fs::path& folder) {
    bool has_recording = false;
    for (Member& member : members_of_zip(path).files) {
      if (member.place.extension() == ".part") continue;  // A JVM's open chunk.
      member.place = folder / member.place.relative_path();
      const bool is_wanted = !is_excluded(member.source.name, member.place);
      const bool is_recording = is_wanted ? add(member) : holds_recording(member);
      if (is_recording && !is_wanted)
        throw UsageError(member.source.name + ": the recordings of an archive go together; unpack it first");
      if (!is_recording) contents_.archived.insert(member.source.name);
      has_recording |= is_recording;
    }
    return has_recording;
  }

  static bool holds_recording(const Member& member) {
    return is_recording_name(member.place.filename().string()) ||
           filters::TextReader(member.source).content() == Content::recording;
  }

  bool add(const Member& member) {
    if (holds_recording(member)) return true;
    filters::TextReader reader(member.source);
    if (options_.only_recordings)
      leave_out(member.source.name, "no recording");
    else if (reader.content() == Content::other)
      contents_.uninspectable.push_back(member.source.name);
    else if (MapFile::starts_map(reader.head()))
      leave_out(member.source.name, "it is a map of pseudonyms");
    else
      contents_.texts.push_back({unpacked(member.place), member.source});
    return false;
  }

  void add_recording(const fs::path& path, const fs::path& folder) {
    if (contents_.folders.try_emplace(path, folder).second) contents_.recordings.push_back(path);
  }

  const Contents::Options& options_;
  Contents contents_;
  std::set<FileIdentity> seen_;
};

}  // namespace

Contents Contents::find(const std::vector<std::string>& names, const Options& options) {
  Finder finder(options);
  for (const std::string& name : names) finder.add_named(name, names.size() == 1);
  return finder.finish();
}

}  // namespace jfr::app
