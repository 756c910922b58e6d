#pragma once

#include <mutex>
#include <set>

#include "libjfr/formats/json_writer.hpp"
#include "libjfr/formats/text_pass.hpp"

namespace jfr {

// One JSON object on a line for each event.
class JsonLinesPass : public TextPass {
 public:
  JsonLinesPass(Treatment treatment, OutputOpener open, std::shared_ptr<JsonFormat> format);

  // Those of the options' fields that no selected type has.
  const std::set<std::string>& missing_fields() const { return missing_fields_; }

 private:
  RendererFactory renderers(const Chunk& chunk, const EventSelector& selector) override;

  std::shared_ptr<JsonFormat> format_;
  std::mutex mutex_;
  std::set<std::string> missing_fields_;
};

}  // namespace jfr
