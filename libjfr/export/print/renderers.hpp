#pragma once

#include "libjfr/export/print/print_pass.hpp"

namespace jfr {

// What goes around a syntax's events, and before each. The first event's separator is left out.
struct Document {
  std::string_view opening;
  std::string_view separator;
  std::string_view closing;
};

inline constexpr Document json_document{"{\n  \"recording\": {\n    \"events\": [", ", ", "]\n  }\n}\n"};
inline constexpr Document xml_document{
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
    "<recording xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\">\n  <events>\n",
    "\n", "  </events>\n</recording>\n"};

RendererFactory readable_renderers(const Chunk& chunk, const PrintOptions& options);
RendererFactory indented_json_renderers(const Chunk& chunk, JsonFormat& format);
RendererFactory xml_renderers(const Chunk& chunk, std::size_t stack_depth);

}  // namespace jfr
