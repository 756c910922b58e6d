#pragma once

#include <array>
#include <string>
#include <vector>

#include "jfr/metadata.hpp"
#include "libjfr/model/java_names.hpp"

namespace jfr {

enum class JsonShape : std::uint8_t {
  plain,  // Suits jq and DuckDB.
  jdk,    // The values of `jfr print --json`.
};

struct JsonOptions {
  JsonShape shape = JsonShape::plain;
  std::size_t stack_depth = SIZE_MAX;
  std::vector<std::string> fields;  // Of events, in this order; empty for all.
};

// How one type is written, worked out once for each metadata.
struct JsonLayout {
  Role role = Role::other;  // If the shape has a form of its own for it.
  bool is_frame = false;
  std::vector<std::string> labels;  // By field: `,"name":`.

  // Of a frame: its method, line, bytecode index and type. Any may be null.
  std::array<const Field*, 4> frame_fields{};
  // They are all that it has, in that order, and the method is a key: what every known writer does.
  bool usual_frame = false;

  std::string event_opening;
  std::vector<const Field*> event_fields;
};

// By type index.
std::vector<JsonLayout> json_layouts(const Metadata& metadata, const JsonOptions& options);

}  // namespace jfr
