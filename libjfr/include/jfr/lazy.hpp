#pragma once

// Members that are decoded only if they are used. They, and the views in what they give, live until the handler
// returns.

#include <iterator>

#include "jfr/detail/codecs.hpp"

namespace jfr {

// A struct that a field holds or refers to. T may be incomplete where the member is declared, so structs can refer to
// each other. Each use decodes it again.
template <class T>
class Ref {
 public:
  struct Arrow {
    T value;
    const T* operator->() const { return &value; }
  };

  // False for null.
  explicit operator bool() const { return pool_ != nullptr ? find() != nullptr : slot_ != nullptr; }

  // Null gives T{}, so a chain of arrows needs no test on the way.
  T operator*() const {
    T value{};
    if (pool_ == nullptr) {
      if (slot_ != nullptr) detail::read_struct(*slot_->nested, fields_, *scope_, value);
    } else if (const Constant* constant = find()) {
      detail::read_struct(*slot_->nested, Cursor(constant->value()), *scope_, value);
    }
    return value;
  }
  Arrow operator->() const { return {**this}; }

  // Empty unless the field refers straight to a constant.
  std::optional<Key> key() const { return pool_ == nullptr ? std::nullopt : std::optional(Key{key_}); }

 private:
  friend detail::Codec<Ref>;

  const Constant* find() const { return scope_->find_constant(*pool_, key_); }

  const detail::Slot* slot_ = nullptr;  // Null for a value that is known to be null.
  detail::Scope* scope_ = nullptr;
  const Type* pool_ = nullptr;  // With a key that is looked up only if it is used. Otherwise, `fields_` is set.
  std::uint64_t key_ = 0;
  Cursor fields_{nullptr, nullptr};
};

// An array whose elements are decoded as it is walked.
template <class T>
class Array {
 public:
  class Iterator;

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Iterator begin() const { return Iterator(*this); }
  static std::default_sentinel_t end() { return {}; }

  // Takes time in proportion to the index. Past the end, it gives T{}.
  T operator[](std::size_t index) const {
    T element{};
    if (index >= size_) return element;
    Cursor cursor = cursor_;
    for (; index > 0; --index) slot_->value(cursor, *scope_);
    detail::read_member(*slot_, cursor, *scope_, element);
    return element;
  }

 private:
  friend detail::Codec<Array>;

  const detail::Slot* slot_ = nullptr;  // Of the elements.
  detail::Scope* scope_ = nullptr;
  Cursor cursor_{nullptr, nullptr};
  std::size_t size_ = 0;
};

template <class T>
class Array<T>::Iterator {
 public:
  using value_type = T;
  using difference_type = std::ptrdiff_t;

  explicit Iterator(const Array& array) : rest_(array) { read(); }

  const T& operator*() const { return current_; }
  const T* operator->() const { return &current_; }
  bool operator==(std::default_sentinel_t /*end*/) const { return rest_.empty(); }
  Iterator& operator++() {
    --rest_.size_;
    read();
    return *this;
  }
  void operator++(int) { ++*this; }

 private:
  void read() {
    if (!rest_.empty()) detail::read_member(*rest_.slot_, rest_.cursor_, *rest_.scope_, current_);
  }

  Array rest_;
  T current_{};
};

namespace detail {

template <class T>
struct Codec<Ref<T>> {
  static CppType shape() {
    static_assert(requires { Codec<T>::members(); }, "a Ref is for a described struct");
    return Codec<T>::shape();
  }
  static bool read(const Slot& slot, Cursor& cursor, Scope& scope, Ref<T>& out) {
    if (slot.storage == storage) {
      shortcut(slot, cursor, scope, out);
      return static_cast<bool>(out);
    }
    const Value value = slot.value(cursor, scope);
    out.slot_ = &slot;
    out.scope_ = &scope;
    out.pool_ = nullptr;
    out.fields_ = value.cursor();
    return !value.is_null();
  }

  static constexpr auto storage = Slot::Storage::key;
  static void shortcut(const Slot& slot, Cursor& cursor, Scope& scope, Ref<T>& out) {
    out.slot_ = &slot;
    out.scope_ = &scope;
    out.pool_ = slot.field->type;
    out.key_ = cursor.varint();
  }
};

template <class T>
struct Codec<Array<T>> {
  static CppType shape() { return {CppType::Kind::array, 0, false, Codec<T>::shape}; }
  static bool read(const Slot& slot, Cursor& cursor, Scope& scope, Array<T>& out) {
    out.slot_ = slot.element;
    out.scope_ = &scope;
    if (slot.storage == Slot::Storage::array && slot.is_last) {
      out.size_ = cursor.count();
      out.cursor_ = cursor;
      return true;
    }
    const Value array = slot.value(cursor, scope);
    out.size_ = array.size();
    out.cursor_ = array.cursor();
    return !array.is_null();
  }
};

}  // namespace detail
}  // namespace jfr
