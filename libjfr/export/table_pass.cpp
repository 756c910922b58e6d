#include "libjfr/export/table_pass.hpp"

namespace jfr {
namespace {

OutputOpener opener_of(const TableDestination& destination) {
  if (const auto* one = std::get_if<OutputOpener>(&destination)) return *one;
  return [open = std::get<TableOpener>(destination)] { return split_output(open); };
}

}  // namespace

TablePass::TablePass(Treatment treatment, const TableDestination& destination, std::shared_ptr<JsonFormat> format)
    : TextPass(std::move(treatment), opener_of(destination)),
      splits_(std::holds_alternative<TableOpener>(destination)),
      format_(std::move(format)),
      missing_fields_(format_->options().fields.begin(), format_->options().fields.end()) {}

RendererFactory TablePass::renderers(const Chunk& chunk, const EventSelector& selector) {
  RendererFactory plain = rows(chunk);
  std::vector<const Table*> tables(chunk.metadata().types().size());
  const std::lock_guard lock(mutex_);
  for (const Type& type : chunk.metadata().types()) {
    if (!type.is_event || !selector.may_keep(type)) continue;
    std::erase_if(missing_fields_, [&](const std::string& name) { return type.field(name) != nullptr; });
    if (!splits_) continue;
    auto table = tables_.find(type.name);
    if (table == tables_.end())
      table = tables_.emplace(type.name, Table{std::string(type.name), header(type.name)}).first;
    tables[type.index] = &table->second;
  }
  return splits_ ? addressed(std::move(plain), std::move(tables)) : plain;
}

}  // namespace jfr
