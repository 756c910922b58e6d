#include "libjfr/formats/json_lines.hpp"

namespace jfr {

JsonLinesPass::JsonLinesPass(Treatment treatment, OutputOpener open, std::shared_ptr<JsonFormat> format)
    : TextPass(std::move(treatment), std::move(open)),
      format_(std::move(format)),
      missing_fields_(format_->options().fields.begin(), format_->options().fields.end()) {}

RendererFactory JsonLinesPass::renderers(const Chunk& chunk, const EventSelector& selector) {
  const auto shared = std::make_shared<JsonChunk>(*format_, chunk);
  const std::lock_guard lock(mutex_);
  for (const Type& type : chunk.metadata().types()) {
    if (!selector.may_keep(type)) continue;
    for (const Field* field : (*shared->layouts)[type.index].event_fields)
      missing_fields_.erase(std::string(field->name));
  }
  return [shared] {
    return [writer = JsonWriter(*shared)](Buffer& out, const Type& type, const Record& event) mutable {
      writer.put_event(out, type, event);
      out.push_back('\n');
    };
  };
}

}  // namespace jfr
