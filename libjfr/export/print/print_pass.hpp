#pragma once

#include "libjfr/export/json_writer.hpp"
#include "libjfr/export/text_pass.hpp"

namespace jfr {

struct PrintOptions {
  enum class Syntax : std::uint8_t { text, json, xml };

  Syntax syntax = Syntax::text;
  bool exact = false;  // Of text: no rounding of times and amounts.
  std::size_t stack_depth = 5;
};

// Writes events in the layouts, and the order, of the JDK's `jfr print`.
class PrintPass : public TextPass {
 public:
  PrintPass(Treatment treatment, OutputOpener open, const PrintOptions& options);

 private:
  RendererFactory renderers(const Chunk& chunk, const EventSelector& selector) override;

  PrintOptions options_;
  JsonFormat json_;
};

}  // namespace jfr
