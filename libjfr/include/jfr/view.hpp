#pragma once

#include <iterator>
#include <new>
#include <optional>
#include <string_view>

#include "jfr/detail/convert.hpp"

namespace jfr {

// An event, or any value in it or behind it, decoded no further than asked. Keys are resolved on the way.
//
// A view, and any std::string_view taken from it, lives until the handler that was given its event returns, and belongs
// to that thread. Reading damaged bytes throws.
class View {
 public:
  using Kind = Value::Kind;
  class Iterator;

  View() = default;
  View(const Value& value, detail::Scope& scope) : value_(value), scope_(&scope) {}

  Kind kind() const { return value_.kind(); }
  bool is_null() const { return value_.is_null(); }
  // The field that holds this; empty for an event or a constant.
  std::string_view name() const { return value_.field() == nullptr ? std::string_view{} : value_.field()->name; }
  // The decoder's own view, which has the type, the field and their annotations.
  const Value& value() const { return value_; }

  // The value at the end of a path of field names, array indices and Fields; with no path, this one. Empty if the path
  // leads nowhere, or to null, or to something that a T cannot hold. T is bool, an integer or floating-point type,
  // char16_t, std::string_view, std::string, a std::chrono duration or system time, Ticks or Key.
  template <detail::Scalar T, class... Steps>
  std::optional<T> get(const Steps&... path) const {
    if constexpr (sizeof...(path) > 0) {
      return at(path...).template get<T>();
    } else {
      T out{};
      if (scope_ == nullptr || !detail::convert(value_, *scope_, out)) return std::nullopt;
      return out;
    }
  }

  // As get(), for a struct, an array or a value of unknown kind. Null if the path leads nowhere.
  template <class Step, class... Steps>
  View at(const Step& first, const Steps&... rest) const {
    if constexpr (sizeof...(rest) > 0) {
      return (*this)[first].at(rest...);
    } else {
      return (*this)[first];
    }
  }
  View operator[](std::string_view field_name) const;
  View operator[](const Field& field) const;
  // Takes time in proportion to the index: iterate to see every element.
  View operator[](std::size_t index) const;

  // An array's elements or a struct's fields, in order. Other kinds have none.
  std::size_t size() const { return kind() == Kind::structure ? value_.type()->fields.size() : value_.size(); }
  Iterator begin() const;
  static std::default_sentinel_t end() { return {}; }

 protected:
  template <class Read>
  View(detail::Scope* scope, Read read) : value_(read()), scope_(scope) {}

 private:
  Value value_;
  detail::Scope* scope_ = nullptr;
};

// It does not refer to the view that it came from.
class View::Iterator {
 public:
  using value_type = View;
  using difference_type = std::ptrdiff_t;

  explicit Iterator(const View& owner)
      : cursor_(owner.value_.cursor()), left_(owner.size()), elements_(owner.kind() == Kind::array) {
    if (left_ == 0) return;
    field_ = elements_ ? owner.value_.field() : owner.value_.type()->fields.data();
    current_.scope_ = owner.scope_;
    read();
  }

  const View& operator*() const { return current_; }
  const View* operator->() const { return &current_; }
  bool operator==(std::default_sentinel_t /*end*/) const { return left_ == 0; }
  [[gnu::always_inline]] Iterator& operator++() {
    if (!elements_) ++field_;
    if (--left_ > 0) read();
    return *this;
  }
  void operator++(int) { ++*this; }

 private:
  // In place, because copying a Value that was written a moment ago stalls the processor.
  [[gnu::always_inline]] void read() {
    detail::Scope& scope = *current_.scope_;
    new (&current_.value_)
        Value(field_->array && !elements_ ? Value::read(scope.chunk(), *field_, cursor_)
                                          : Value::read_element(scope.chunk(), *field_, cursor_, scope));
  }

  View current_;
  Cursor cursor_;
  const Field* field_ = nullptr;
  std::size_t left_;
  bool elements_;
};

inline View::Iterator View::begin() const { return Iterator(*this); }

}  // namespace jfr
