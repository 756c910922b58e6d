#pragma once

#include <functional>
#include <memory>
#include <string>

#include "libjfr/export/text_pass.hpp"

namespace jfr {

// The rows of one event type.
struct Table {
  std::string name;
  std::string header;  // Precedes the first row.
};

// Opens the file for a table, given a name without extension that is safe in a folder and unique whatever its case.
using TableOpener = std::function<std::unique_ptr<Output>(const std::string& stem)>;

// Makes each row that `renderers` write say which table it is for. `tables` goes by type index.
RendererFactory addressed(RendererFactory renderers, std::vector<const Table*> tables);

// Takes addressed rows, and writes a file for each table that has any. The files are committed together.
std::unique_ptr<Output> split_output(TableOpener open);

}  // namespace jfr
