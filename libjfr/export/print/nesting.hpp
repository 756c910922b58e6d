#pragma once

#include <algorithm>
#include <vector>

#include "jfr/limits.hpp"
#include "jfr/value.hpp"
#include "libjfr/export/cached_field.hpp"
#include "libjfr/reading/expansion_limit.hpp"

namespace jfr {

// The structs and arrays that are open while one event is written as indented lines.
class Nesting {
 public:
  // `margin` is the number of levels that surround the event's fields.
  void begin(const Buffer& out, const Record& event, std::size_t margin) {
    start_ = out.size();
    event_ = event.begin;
    margin_ = margin;
    open_.clear();
  }

  // Whether a constant has come round again, and must be cut short.
  bool is_open(const Value& value) const {
    return value.constant() != nullptr && std::find(open_.begin(), open_.end(), value.constant()) != open_.end();
  }

  void enter(const Value& value) {
    open_.push_back(value.constant());
    if (open_.size() > limits::rendered_depth) {
      refuse_deep_event(event_);
    }
  }
  void leave() { open_.pop_back(); }

  void indent(Buffer& out) const {
    check_expansion(out, start_, event_);
    const std::size_t width = 2 * (margin_ + open_.size());
    out.advance_to(std::fill_n(out.reserve(width), width, ' '));
  }

 private:
  std::size_t start_ = 0;
  const std::uint8_t* event_ = nullptr;
  std::size_t margin_ = 0;
  std::vector<const Constant*> open_;
};

}  // namespace jfr
