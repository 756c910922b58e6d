#include "libjfr/export/print/print_pass.hpp"

#include "libjfr/export/print/renderers.hpp"

namespace jfr {
namespace {

class DocumentOutput : public Output {
 public:
  DocumentOutput(std::unique_ptr<Output> target, const Document& document)
      : target_(std::move(target)), document_(document) {}

  void write(std::span<const Bytes> pieces) override {
    for (const Bytes piece : pieces) target_->write(piece.subspan(open() ? document_.separator.size() : 0));
  }

  void commit() override {
    open();
    target_->write(as_bytes(document_.closing));
    target_->commit();
  }

 private:
  bool open() {
    if (std::exchange(is_open_, true)) return false;
    target_->write(as_bytes(document_.opening));
    return true;
  }

  std::unique_ptr<Output> target_;
  Document document_;
  bool is_open_ = false;
};

OutputOpener with_document(OutputOpener open, PrintOptions::Syntax syntax) {
  if (syntax == PrintOptions::Syntax::text) return open;
  const Document document = syntax == PrintOptions::Syntax::json ? json_document : xml_document;
  return [open = std::move(open), document] { return std::make_unique<DocumentOutput>(open(), document); };
}

}  // namespace

PrintPass::PrintPass(Treatment treatment, OutputOpener open, const PrintOptions& options)
    : TextPass(std::move(treatment), with_document(std::move(open), options.syntax), EventOrder::end_time),
      options_(options),
      json_({.shape = JsonShape::jdk, .stack_depth = options.stack_depth}) {}

RendererFactory PrintPass::renderers(const Chunk& chunk, const EventSelector& /*selector*/) {
  if (options_.syntax == PrintOptions::Syntax::text) return readable_renderers(chunk, options_);
  return options_.syntax == PrintOptions::Syntax::json ? indented_json_renderers(chunk, json_)
                                                       : xml_renderers(chunk, options_.stack_depth);
}

}  // namespace jfr
