#pragma once

#include <deque>
#include <mutex>

#include "apps/ticket/manifest.hpp"
#include "libjfr/io/output.hpp"

namespace jfr::app {

// Keeps the files of a bundle where they have no name, until all are complete.
class BundleWriter {
 public:
  struct Staged {
    File content;
    BundledFile file;
    std::string compression{};
    bool is_complete = false;

    // Opens it again, perhaps compressed.
    std::string path() const { return "/proc/self/fd/" + std::to_string(content.descriptor()); }
  };
  enum class Form : std::uint8_t { zip, folder };

  // Throws UsageError if something is in the way.
  BundleWriter(std::filesystem::path target, Form form);

  // Thread-safe. In a folder, `compression` is an extension such as ".zst", which the name gets too.
  Staged& add(const std::string& name, const std::string& compression = {});
  // For one reading. Its commit() completes the file.
  std::unique_ptr<Output> open(Staged& staged) const;

  // Those that are complete, by name.
  std::vector<Staged*> complete();
  // Adds the checksums, and makes the bundle appear.
  void commit(OutputOptions options);

 private:
  std::filesystem::path target_;
  Form form_;
  std::mutex mutex_;
  std::deque<Staged> staged_;
};

}  // namespace jfr::app
