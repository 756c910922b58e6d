#pragma once

#include "libjfr/export/table_pass.hpp"

namespace jfr {

// One JSON object on a line for each event.
class JsonLinesPass : public TablePass {
 public:
  using TablePass::TablePass;

 private:
  RendererFactory rows(const Chunk& chunk) override;
};

}  // namespace jfr
