#include "filters/jfrpath/functions.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <array>
#include <cmath>

#include "filters/jfrpath/label.hpp"
#include "filters/jfrpath/time_functions.hpp"
#include "filters/jfrpath/unicode.hpp"
#include "libjfr/encoding/abseil_text.hpp"

namespace jfr::jfrpath {
namespace {

using Arguments = std::span<const Datum>;
using Kind = Datum::Kind;

template <auto relation>
Datum text_test(Arguments in, Arena& arena) {
  return Datum::boolean(!in[1].is_null() && relation(label(in[0], arena), label(in[1], arena)));
}
bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
bool starts_with(std::string_view text, std::string_view part) { return text.starts_with(part); }
bool ends_with(std::string_view text, std::string_view part) { return text.ends_with(part); }

Datum between(Arguments in, Arena& /*arena*/) {
  return Datum::boolean(compare(in[0], in[1]) >= 0 && compare(in[0], in[2]) <= 0);
}

Datum before(Arguments in, Arena& /*arena*/) { return Datum::boolean(compare(in[0], in[1]) < 0); }
Datum after(Arguments in, Arena& /*arena*/) { return Datum::boolean(compare(in[0], in[1]) > 0); }

std::optional<Integer> nanos_of(const Datum& time) {
  if (time.kind() == Kind::integer) return time.integer();
  if (time.kind() == Kind::text) return parse_time(time.text());
  return time.kind() == Kind::real && std::abs(time.number()) < 0x1p63 ? std::optional(std::llround(time.number()))
                                                                       : std::nullopt;
}

Datum on_day(Arguments in, Arena& /*arena*/) {
  const std::optional<Integer> time = nanos_of(in[0]);
  const std::optional<Integer> day = nanos_of(in[1]);
  return Datum::boolean(time && day && truncate_time(*time, "day") == truncate_time(*day, "day"));
}

Datum truncate(Arguments in, Arena& /*arena*/) {
  std::optional<Integer> time = nanos_of(in[0]);
  if (!time) return {};
  if (in[1].kind() == Kind::text) {
    time = truncate_time(*time, in[1].text());
  } else if (const Integer step = nanos_of(in[1]).value_or(0); step > 0) {
    *time -= (*time % step + step) % step;
  }
  return time ? Datum::integer(*time, in[0].unit() == Unit::timespan ? Unit::timespan : Unit::timestamp) : Datum();
}

Datum as_date_time(Arguments in, Arena& arena) {
  const std::optional<Integer> time = nanos_of(in[0]);
  return time ? Datum::text(arena.copy(format_time(*time, in.size() > 1 ? label(in[1], arena) : ""))) : Datum();
}

Datum as_duration(Arguments in, Arena& arena) {
  const std::optional<Integer> length = nanos_of(in[0]);
  return length ? Datum::text(arena.copy(format_duration(*length))) : Datum();
}

Datum exists(Arguments in, Arena& /*arena*/) {
  if (in[0].kind() != Kind::list) return Datum::boolean(!in[0].is_null());
  return Datum::boolean(!std::ranges::all_of(in[0].list(), &Datum::is_null));
}

Datum length(Arguments in, Arena& arena) {
  if (in[0].is_null()) return {};
  return Datum::integer(in[0].is_array() ? in[0].array_size() : character_count(label(in[0], arena)));
}

Datum empty(Arguments in, Arena& arena) { return Datum::boolean(!length(in, arena).is_true()); }

template <bool upper>
Datum change_case(Arguments in, Arena& arena) {
  return Datum::text(arena.copy(with_case(label(in[0], arena), upper)));
}

Datum trim(Arguments in, Arena& arena) {
  const absl::string_view text = absl::StripAsciiWhitespace(for_abseil(label(in[0], arena)));
  return Datum::text({text.data(), text.size()});
}

Datum replace(Arguments in, Arena& arena) {
  const auto text = [&](std::size_t at) { return for_abseil(label(in[at], arena)); };
  return Datum::text(arena.copy(absl::StrReplaceAll(text(0), {{text(1), text(2)}})));
}

// Methods have their parameters, as in a table.
Datum join(Arguments in, Arena& arena) {
  const std::string_view separator = in.size() > 1 ? label(in[1], arena) : ", ";
  std::string text;
  bool is_empty = true;
  for_each_item(in[0], arena, [&](const Datum& item) {
    if (item.is_null() || text.size() > longest_label) return;
    text.append(std::exchange(is_empty, false) ? "" : separator).append(display_name(item, arena));
  });
  return is_empty ? Datum() : Datum::text(arena.copy(text));
}

Datum substring(Arguments in, Arena& arena) {
  const auto count = [](const Datum& datum) {
    return datum.is_number() ? static_cast<std::size_t>(std::clamp(datum.number(), 0.0, 1e18)) : 0;
  };
  std::string_view text = label(in[0], arena);
  text.remove_prefix(first_characters(text, count(in[1])).size());
  return Datum::text(in.size() > 2 ? first_characters(text, count(in[2])) : text);
}

Datum absolute(Arguments in, Arena& /*arena*/) {
  const Datum& number = in[0];
  if (!number.is_number()) return {};
  if (number.kind() == Kind::real)
    return Datum::real(std::abs(number.number()), number.unit(), number.is_single_precision());
  return Datum::integer(number.integer() < 0 ? -number.integer() : number.integer(), number.unit());
}

double down(double value) { return std::floor(value); }
double up(double value) { return std::ceil(value); }
// Halves go up, as in Java.
double nearest(double value) { return value - down(value) < 0.5 ? down(value) : up(value); }

template <auto rounded>
Datum to_whole(Arguments in, Arena& /*arena*/) {
  if (!in[0].is_number()) return {};
  if (in[0].kind() == Kind::integer || std::abs(in[0].number()) >= 0x1p63) return in[0];
  return Datum::integer(std::llround(rounded(in[0].number())), in[0].unit());
}

Datum coalesce(Arguments in, Arena& /*arena*/) {
  const auto found = std::ranges::find_if_not(in, &Datum::is_null);
  return found == in.end() ? Datum() : *found;
}

Datum choose(Arguments in, Arena& /*arena*/) { return in[0].is_true() ? in[1] : in[2]; }

// Scaling changes what a number counts (`bytes / 1024`), so only sums and differences keep a unit.
Unit unit_of_result(char sign, Unit left, Unit right) {
  if (sign != '+' && sign != '-') return Unit::none;
  if (left == Unit::timestamp && right == Unit::timestamp) return Unit::timespan;
  return left == Unit::none || right == Unit::timestamp ? right : left;
}

template <char sign>
std::optional<Integer> exactly(Integer left, Integer right) {
  constexpr Integer large = Integer{1} << 100;
  Integer result = 0;
  if (sign == '+') result = left + right;
  if (sign == '-') result = left - right;
  if (sign == '*' && __builtin_mul_overflow(left, right, &result)) return std::nullopt;
  if (sign == '/' || sign == '%') {
    if (right == 0 || (sign == '/' && left % right != 0)) return std::nullopt;
    result = sign == '/' ? left / right : left % right;
  }
  return -large < result && result < large ? std::optional(result) : std::nullopt;
}

template <char sign>
Datum arithmetic(Arguments in, Arena& arena) {
  if (sign == '+' && (in[0].kind() == Kind::text || in[1].kind() == Kind::text)) {
    return Datum::text(arena.copy(std::string(label(in[0], arena)).append(label(in[1], arena))));
  }
  if (!in[0].is_number() || !in[1].is_number()) return {};
  const Unit unit = unit_of_result(sign, in[0].unit(), in[1].unit());
  if (in[0].kind() == Kind::integer && in[1].kind() == Kind::integer) {
    if (const auto result = exactly<sign>(in[0].integer(), in[1].integer())) return Datum::integer(*result, unit);
  }
  const double left = in[0].number();
  const double right = in[1].number();
  if (sign == '+' || sign == '-') return Datum::real(sign == '+' ? left + right : left - right, unit);
  if (sign == '*') return Datum::real(left * right);
  return right == 0 ? Datum() : Datum::real(sign == '/' ? left / right : std::fmod(left, right));
}

using enum Function::Takes;
constexpr auto anything = Shape::Kind::unknown;
constexpr auto truth = Shape::Kind::boolean;
constexpr auto number = Shape::Kind::number;
constexpr auto text = Shape::Kind::text;

// `matches` is bound to its compiled pattern, and so has nothing to apply.
constexpr auto all_functions = std::to_array<Function>({
    {"contains", 2, 2, test, anything, truth, text_test<contains>},
    {"starts_with", 2, 2, test, anything, truth, text_test<starts_with>},
    {"ends_with", 2, 2, test, anything, truth, text_test<ends_with>},
    {"matches", 2, 3, test, anything, truth, nullptr},
    {"between", 3, 3, test, anything, truth, between},
    {"before", 2, 2, test, number, truth, before},
    {"after", 2, 2, test, number, truth, after},
    {"on", 2, 2, test, number, truth, on_day},
    {"exists", 1, 1, whole, anything, truth, exists},
    {"empty", 1, 1, whole, anything, truth, empty},
    {"len", 1, 1, whole, anything, number, length},
    {"uppercase", 1, 1, each, anything, text, change_case<true>},
    {"lowercase", 1, 1, each, anything, text, change_case<false>},
    {"trim", 1, 1, each, anything, text, trim},
    {"replace", 3, 3, each, anything, text, replace},
    {"join", 1, 2, whole, anything, text, join},
    {"substring", 2, 3, each, anything, text, substring},
    {"abs", 1, 1, each, number, number, absolute},
    {"round", 1, 1, each, number, number, to_whole<nearest>},
    {"floor", 1, 1, each, number, number, to_whole<down>},
    {"ceil", 1, 1, each, number, number, to_whole<up>},
    {"truncate", 2, 2, each, number, number, truncate},
    {"asDateTime", 1, 2, each, number, text, as_date_time},
    {"formatDuration", 1, 1, each, number, text, as_duration},
    {"coalesce", 1, Function::most_arguments, whole, anything, anything, coalesce},
    {"if", 3, 3, whole, anything, anything, choose},
    {"+", 2, 2, each, anything, anything, arithmetic<'+'>},
    {"-", 2, 2, each, number, number, arithmetic<'-'>},
    {"*", 2, 2, each, number, number, arithmetic<'*'>},
    {"/", 2, 2, each, number, number, arithmetic<'/'>},
    {"%", 2, 2, each, number, number, arithmetic<'%'>},
});

constexpr auto other_spellings =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"length", "len"},
                                                                  {"upper", "uppercase"},
                                                                  {"lower", "lowercase"},
                                                                  {"startsWith", "starts_with"},
                                                                  {"endsWith", "ends_with"}});

}  // namespace

std::span<const Function> functions() { return all_functions; }

const Function* find_function(std::string_view name) {
  for (const auto& [spelling, usual] : other_spellings) {
    if (name == spelling) name = usual;
  }
  const auto* found = std::ranges::find(all_functions, name, &Function::name);
  return found == all_functions.end() ? nullptr : found;
}

Datum call(const Function& function, const Datum& first, std::span<const Term> operands, const Datum& row,
           Scratch& scratch) {
  std::array<Datum, Function::most_arguments> arguments{first};
  for (std::size_t at = 1; at < operands.size(); ++at) arguments[at] = operands[at].value(row, scratch);
  const auto apply = [&](const Datum& subject) {
    arguments[0] = subject;
    if (subject.is_null() && function.takes != whole) return Datum();
    return function.apply(std::span(arguments).first(operands.size()), scratch.arena);
  };
  if (function.takes == whole || !first.is_array()) return apply(first);
  const std::span<Datum> results = scratch.arena.array<Datum>(first.array_size());
  auto next = results.begin();
  for_each_item(first, scratch.arena, [&](const Datum& item) { *next++ = apply(item); });
  return Datum::list(results);
}

}  // namespace jfr::jfrpath
