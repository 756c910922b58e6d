#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "apps/cli/flags.hpp"
#include "libjfr/io/output.hpp"

namespace jfr::filters {
class PseudonymLog;
}

namespace jfr::app {

// The flag --map: the owner's private table from pseudonyms to originals. docs/sealing.md gives its format.
class MapFile {
 public:
  void declare(Flags& flags);

  // Before the run. Throws UsageError if a file is in the way. Null without the flag.
  std::shared_ptr<filters::PseudonymLog> begin(bool force);
  // Throws UsageError if an output of this name, or in this folder, would be the map or hold it.
  void keep_apart_from(const std::string& output) const;
  void write(OutputOptions options, std::size_t threads) const;

  static bool starts_map(std::string_view head);
  // Pseudonyms and their originals.
  static std::vector<std::pair<std::string, std::string>> read(const std::string& path);

 private:
  std::optional<std::string> path_;
  bool replaces_ = false;
  std::shared_ptr<filters::PseudonymLog> log_;
};

}  // namespace jfr::app
