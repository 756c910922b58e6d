#pragma once

#include <exception>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "apps/cli/messages.hpp"
#include "libjfr/io/input.hpp"

namespace jfr::app {

// A recording that a run will read. Most are opened only when their turn comes, so that few are open at once.
struct Found {
  std::filesystem::path path;
  std::string name;            // For the user.
  std::filesystem::path stem;  // Its place under an output folder, without an extension.
  std::uint64_t size = 0;
  std::shared_ptr<Input> input;  // If it is open already.
  std::exception_ptr error;      // If it is known that it cannot be read.
};

struct Discovery {
  struct Skip {
    std::string name;
    const char* reason;

    std::string text() const { return "Skipped " + name + ": " + reason; }
  };

  std::vector<Found> recordings;
  std::vector<Skip> skipped;
  std::vector<FileIdentity> files;  // Sorted. Those of all the recordings.
  Permissions permissions;          // What an output of them all may allow.
  bool walked = false;              // Whether a folder of recordings was among the names.
};

// Expands folders and zip archives among `names` into their recordings, in a fixed order.
Discovery discover(const std::vector<std::string>& names, const InputOptions& options,
                   const std::optional<std::string>& output_folder);

// Names the first few things that were skipped, or with `verbose` all.
void report_skipped(const Discovery& found, bool verbose, void (*say)(std::string_view) = report);

// Whether a file is at `path` that is named like a recording or holds one.
bool is_recording_file(const std::filesystem::path& path);

}  // namespace jfr::app
