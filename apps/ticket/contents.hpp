#pragma once

#include <map>
#include <set>

#include "apps/ticket/members.hpp"
#include "libjfr/io/input.hpp"

namespace jfr::app {

// What goes into a bundle. Each file is known by its content, and by its name only if that is a recording's.
struct Contents {
  struct Options {
    InputOptions input;
    std::vector<std::string> excluded;  // Globs for names.
    bool only_recordings = false;
    std::filesystem::path output;
  };

  // Says what it leaves out.
  static Contents find(const std::vector<std::string>& names, const Options& options);

  std::vector<std::string> recordings;                   // For a Runner.
  std::map<std::string, std::filesystem::path> folders;  // Of each of those, in the bundle.
  std::set<std::string> archived;                        // What else their archives hold, and is seen to here.
  std::vector<Member> texts;
  std::vector<std::string> uninspectable;
  std::vector<FileIdentity> files;
  Permissions permissions;
};

}  // namespace jfr::app
