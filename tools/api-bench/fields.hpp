#pragma once

#include <jfr/jfr.hpp>
#include <tuple>

// What is read from every top-level field. ApiBench.java prints the same numbers.
struct Totals {
  std::uint64_t events = 0;
  std::uint64_t texts = 0;    // That are not empty.
  std::uint64_t objects = 0;  // Structs and arrays that are not null.
  std::uint32_t ints = 0;     // The sum of the fields of 32 bits.
  std::uint64_t rest = 0;     // Keeps the optimiser from dropping the other values.

  template <class Number>
    requires std::is_arithmetic_v<Number>
  void add(Number number) {
    if constexpr (std::is_floating_point_v<Number>) {
      rest += std::bit_cast<std::uint64_t, double>(number);
    } else if constexpr (sizeof number == sizeof ints) {
      ints += number;
    } else {
      rest += static_cast<std::uint64_t>(number);
    }
  }
  void add(std::string_view text) { texts += text.empty() ? 0 : 1; }
  void add(std::chrono::nanoseconds duration) { rest += duration.count(); }
  void add(jfr::Timestamp time) { add(time.time_since_epoch()); }
  template <class T>
  void add(const std::optional<T>& value) {
    if (value) add(*value);
  }
  template <class T>
  void add(const jfr::Ref<T>& value) {
    objects += value ? 1 : 0;
  }
  template <class T>
  void add(const jfr::Array<T>& /*array*/) {
    ++objects;
  }

  void add(const jfr::View& field) {
    using Kind = jfr::View::Kind;
    switch (field.kind()) {
      case Kind::integer:
        if (field.value().type()->kind == jfr::TypeKind::int32) return add(static_cast<int>(field.value().integer()));
        return add(field.value().integer());
      case Kind::structure:
      case Kind::array: ++objects; return;
      case Kind::string: return add(*field.get<std::string_view>());
      case Kind::boolean: return add(*field.get<bool>());
      case Kind::character: return add(*field.get<char16_t>());
      case Kind::real: return add(*field.get<double>());
      case Kind::null: return;
    }
  }
};

// Stands in for the library's own list, to visit each member that a struct's description names.
template <class Event>
struct MemberAdder {
  const Event& event;
  Totals& totals;

  void add(const char* /*field_name*/, auto member) { totals.add(event.*member); }
};

template <class... Events>
void add_handlers(jfr::Tag<std::tuple<Events...>> /*events*/, jfr::Handlers& handlers, Totals& totals) {
  (handlers.on<Events>([&totals](const Events& event) {
    ++totals.events;
    MemberAdder<Events> adder{event, totals};
    jfr_describe(jfr::Tag<Events>{}, adder);
  }),
   ...);
}

// For each type of the generated header.
void add_typed_handlers(jfr::Handlers& handlers, Totals& totals);
