#include "libjfr/api/source.hpp"

#include <fmt/core.h>

namespace jfr::detail {

Source::Source(Opener open, bool readable_once, OpenOptions options)
    : open_(std::move(open)), options_(std::move(options)) {
  if (!readable_once) input();
}

std::shared_ptr<Input> Source::input(std::size_t passes) {
  if (!input_) {
    input_ = open_(
        {.reread = options_.reread || passes > 1, .salvage = options_.salvage, .repository = options_.repository});
  }
  return input_;
}

void Source::note_undeclared(const std::set<std::string>& type_names) {
  undeclared_.insert(type_names.begin(), type_names.end());
}

std::vector<std::string> Source::warnings() const {
  if (!input_) return {};
  std::vector<std::string> warnings = input_->notes();
  for (const std::string& name : undeclared_) {
    warnings.push_back(fmt::format("{}: no chunk declares the event type {}", input_->name(), name));
  }
  return warnings;
}

}  // namespace jfr::detail
