#include "libjfr/export/json_lines.hpp"

namespace jfr {

RendererFactory JsonLinesPass::rows(const Chunk& chunk) {
  return [shared = std::make_shared<JsonChunk>(format(), chunk)] {
    return [writer = JsonWriter(*shared)](Buffer& out, const Type& type, const Record& event) mutable {
      writer.put_event(out, type, event);
      out.push_back('\n');
    };
  };
}

}  // namespace jfr
