#pragma once

#include <filesystem>
#include <set>

#include "filters/redaction/redaction.hpp"

namespace jfr::filters {

// Adds what the path of a file in a bundle teaches.
void learn_from_name(const std::filesystem::path& place, const CompiledPolicy& policy, Notes& notes);

// Redacts the names of files and folders. Under a seal, each becomes a pseudonym.
class FileNames {
 public:
  // Keeps references to both.
  FileNames(const CompiledPolicy& policy, const Knowledge& knowledge)
      : policy_(policy), texts_(policy.text, knowledge.learned, nullptr) {}

  // Keeps a name at the top for other use.
  void reserve(std::string_view name) { taken_.emplace(lowered(name)); }
  // A relative path that no earlier call gave, in any letter case, and that every file system can hold.
  std::string name_for(const std::filesystem::path& place);
  // Whether name_for() could have given it. A seal's are told by their shape.
  bool is_redacted(const std::filesystem::path& place);

 private:
  std::string redacted(std::string_view name);
  std::string claim(const std::string& folder, const std::string& name, bool is_file);

  const CompiledPolicy& policy_;
  TextRedactor texts_;
  std::set<std::string> taken_;                           // In lower case.
  std::map<std::filesystem::path, std::string> folders_;  // Their new paths, each with a slash.
};

}  // namespace jfr::filters
