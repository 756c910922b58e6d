#include "apps/batch/output_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "libjfr/io/file.hpp"

namespace jfr::app {
namespace {

namespace fs = std::filesystem;

void refuse_collisions(const std::vector<std::string>& names, const std::vector<Found>& recordings) {
  std::map<std::string, const Found*> owners;
  const auto refuse = [](const Found& first, const Found& second, const std::string& name) {
    const bool siblings = first.path.parent_path() == second.path.parent_path();
    throw Error(fmt::format(
        "{} and {} would both need the name {}, so nothing was written; rename one, or {}", first.name, second.name,
        name, siblings ? "choose between them with --files-from" : "give the folder above them to keep their paths"));
  };
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (recordings[index].error) continue;
    const auto [owner, fresh] = owners.emplace(names[index], &recordings[index]);
    if (!fresh) refuse(*owner->second, recordings[index], names[index]);
  }
  // One's file may also be another's folder.
  for (const auto& [name, recording] : owners) {
    const auto below = owners.lower_bound(name + '/');
    if (below != owners.end() && below->first.starts_with(name + '/')) refuse(*recording, *below->second, name);
  }
}

}  // namespace

std::string name_beside(const Found& recording) {
  std::error_code ignored;
  fs::path path = recording.path;
  // Also `/dev/stdin` and a shell's `<(…)`, beside which nothing can be written.
  if (path == "-" || fs::is_other(path, ignored) || path.string().starts_with("/dev/fd/") || path == "/dev/stdin")
    return "-";
  if (fs::is_directory(path, ignored)) path = fs::proximate(fs::canonical(path).parent_path()) / recording.stem;
  return path.replace_filename(recording.stem.string() + "-scrubbed.jfr");
}

std::vector<std::string> names_under(const fs::path& folder, const Discovery& discovery, const std::string& extension) {
  std::error_code ignored;
  if (fs::exists(folder, ignored) && !fs::is_directory(folder, ignored))
    throw Error(folder.string() + ": --output-dir needs a folder, and this is a file");
  std::vector<std::string> names;
  for (const Found& recording : discovery.recordings) {
    const std::string& name = names.emplace_back((folder / recording.stem).string() + extension);
    struct stat status{};
    if (::stat(name.c_str(), &status) == 0 &&
        std::binary_search(discovery.files.begin(), discovery.files.end(), identity_of(status))) {
      throw Error(name + ": it is also an input, and an input is never overwritten; choose another --output-dir");
    }
  }
  refuse_collisions(names, discovery.recordings);
  return names;
}

bool lies_in(const std::string& file, const std::string& output) {
  const auto place = [](const std::string& name) {
    return (std::filesystem::weakly_canonical(std::filesystem::absolute(name)) / "").string();
  };
  return place(file).starts_with(place(output));
}

}  // namespace jfr::app
