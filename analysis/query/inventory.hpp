#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analysis/query/row_context.hpp"

namespace jfr::query {

// The rows of `metadata`, `chunks` and `cp`, which describe recordings and are few.
class Inventory {
 public:
  // With `names_files`, a chunk's row says which recording it is in.
  Inventory(const jfrpath::Selector& selector, bool names_files) : selector_(selector), names_files_(names_files) {}

  static bool serves(const jfrpath::Selector& selector);

  void add(const Chunk& chunk, const Origin& origin);
  // After the last chunk.
  std::vector<Datum> rows();
  jfrpath::NameCheck& names() { return names_; }

 private:
  void add_types(const Chunk& chunk);
  void add_chunk(const Chunk& chunk, const Origin& origin);
  void add_pools(const Chunk& chunk);

  const jfrpath::Selector& selector_;
  bool names_files_;
  jfrpath::NameCheck names_;
  Arena arena_;
  std::shared_ptr<const Metadata> last_metadata_;
  std::map<std::string, std::pair<std::size_t, Datum>, std::less<>> types_;  // With the number of fields.
  std::vector<Datum> chunks_;
  std::map<std::string, std::size_t> chunks_by_file_;
  std::map<std::string, std::uint64_t> pools_;
};

}  // namespace jfr::query
