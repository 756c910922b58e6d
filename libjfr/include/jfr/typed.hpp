#pragma once

// Binds plain structs to a recording's types. Describe a struct after its definition, in its own namespace:
//
//   struct Thread { std::int64_t javaThreadId; };
//   JFR_STRUCT(Thread, javaThreadId);
//
//   struct Sample { jfr::Timestamp startTime; std::optional<Thread> thread; };
//   JFR_EVENT(Sample, "jdk.ExecutionSample", startTime, (thread, "sampledThread"));
//
// A member reads the field of its own name, or the one named beside it in parentheses. docs/library.md lists the types
// that members can have. A std::string_view, View, Ref or Array member lives until the handler returns.

#include "jfr/lazy.hpp"

namespace jfr {

// A struct and the type that it is bound to disagree.
class BindingError : public Error {
 public:
  using Error::Error;
};

}  // namespace jfr

// Takes up to 256 members.
#define JFR_STRUCT(Struct, ...)                                            \
  void jfr_describe(::jfr::Tag<Struct>, [[maybe_unused]] auto& members) {  \
    __VA_OPT__(JFR_DETAIL_EXPAND(JFR_DETAIL_MEMBERS(Struct, __VA_ARGS__))) \
  }                                                                        \
  static_assert(true)

#define JFR_EVENT(Struct, type_name, ...)                                                               \
  [[maybe_unused]] constexpr ::std::string_view jfr_type_name(::jfr::Tag<Struct>) { return type_name; } \
  JFR_STRUCT(Struct, __VA_ARGS__)

// A macro cannot call itself, but it can leave a call for the next of many scans.
#define JFR_DETAIL_MEMBERS(Struct, first, ...) \
  JFR_DETAIL_MEMBER(Struct, JFR_DETAIL_PAIR(first)) __VA_OPT__(JFR_DETAIL_AGAIN JFR_DETAIL_CALL(Struct, __VA_ARGS__))
#define JFR_DETAIL_AGAIN() JFR_DETAIL_MEMBERS
#define JFR_DETAIL_CALL ()
#define JFR_DETAIL_EXPAND(...) JFR_DETAIL_SCAN64(JFR_DETAIL_SCAN64(JFR_DETAIL_SCAN64(JFR_DETAIL_SCAN64(__VA_ARGS__))))
#define JFR_DETAIL_SCAN64(...) JFR_DETAIL_SCAN16(JFR_DETAIL_SCAN16(JFR_DETAIL_SCAN16(JFR_DETAIL_SCAN16(__VA_ARGS__))))
#define JFR_DETAIL_SCAN16(...) JFR_DETAIL_SCAN4(JFR_DETAIL_SCAN4(JFR_DETAIL_SCAN4(JFR_DETAIL_SCAN4(__VA_ARGS__))))
#define JFR_DETAIL_SCAN4(...) JFR_DETAIL_SCAN(JFR_DETAIL_SCAN(JFR_DETAIL_SCAN(JFR_DETAIL_SCAN(__VA_ARGS__))))
#define JFR_DETAIL_SCAN(...) __VA_ARGS__

// `x` becomes `x, "x"`, and `(x, "y")` becomes `x, "y"` and one more argument, which is ignored.
#define JFR_DETAIL_PAIR(item) JFR_DETAIL_DROP_MARK(JFR_DETAIL_MARK item), #item
#define JFR_DETAIL_MARK(...) JFR_DETAIL_MARK __VA_ARGS__
#define JFR_DETAIL_DROP_MARK(...) JFR_DETAIL_PREFIX(__VA_ARGS__)
#define JFR_DETAIL_PREFIX(...) JFR_DETAIL_NO_##__VA_ARGS__
#define JFR_DETAIL_NO_JFR_DETAIL_MARK
#define JFR_DETAIL_MEMBER(...) JFR_DETAIL_ADD(__VA_ARGS__, )
#define JFR_DETAIL_ADD(Struct, member, field_name, ...) members.add(field_name, &Struct::member);
