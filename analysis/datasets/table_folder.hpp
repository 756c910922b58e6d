#pragma once

// Folders with a file or a folder for each event type.

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "libjfr/export/text_pass.hpp"
#include "libjfr/io/output.hpp"

namespace jfr::datasets {

// Makes the names of types safe as names of files, and unique whatever their case.
class FileStems {
 public:
  std::string take(const std::string& type_name);

 private:
  std::map<std::string, int> uses_;
};

// The rows of one event type, as text.
struct TextTable {
  std::string name;
  std::string header;  // Precedes the first row.
};

// Makes each row that `renderers` write say which table it is for. `tables` goes by type index.
RendererFactory addressed(RendererFactory renderers, std::vector<const TextTable*> tables);

// Takes addressed rows, and writes a file for each table that has any. Committing fails, and leaves the folder as it
// was, if a table of an earlier run would stay there: it may hold what this run has redacted.
std::unique_ptr<Output> split_output(const std::filesystem::path& folder, const std::string& extension,
                                     const OutputOptions& options);

// A folder of folders of Parquet files, which appears whole or not at all. It takes the place of an empty folder or of
// an earlier data set, and refuses that of anything else.
class DataSetFolder {
 public:
  DataSetFolder(const std::filesystem::path& path, OutputOptions options);
  DataSetFolder(const DataSetFolder&) = delete;
  ~DataSetFolder();

  // The file has no name until it is committed, which must be just before the folder is.
  std::unique_ptr<Output> open(const std::string& table, std::size_t number) const;
  void commit();

 private:
  void check_replaceable() const;

  std::string name_;
  std::filesystem::path path_;
  std::filesystem::path staging_;
  OutputOptions options_;
};

}  // namespace jfr::datasets
