#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "jfr/error.hpp"

namespace jfr::jfrpath {

// A mistake in a query. The message ends with the query's line and a caret under the place.
class QueryError : public Error {
 public:
  QueryError(const std::string& message, std::size_t offset, std::vector<std::string> candidates)
      : Error(message), offset_(offset), candidates_(std::move(candidates)) {}

  std::size_t offset() const { return offset_; }
  // For a mistaken name, all that could stand in its place.
  const std::vector<std::string>& candidates() const { return candidates_; }

 private:
  std::size_t offset_;
  std::vector<std::string> candidates_;
};

// A stretch of a query's text.
struct Place {
  std::shared_ptr<const std::string> source;
  std::size_t offset = 0;
  std::size_t size = 0;

  std::string_view text() const { return std::string_view(*source).substr(offset, size); }
  [[noreturn]] void fail(std::string_view cause, std::vector<std::string> candidates = {}) const;
};

}  // namespace jfr::jfrpath
