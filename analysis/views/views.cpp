#include "analysis/views/views.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>
#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "analysis/tables/readable.hpp"
#include "filters/jfrpath/literals.hpp"
#include "libjfr/export/print/quantities.hpp"
#include "libjfr/model/java_names.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::views {
namespace {

constexpr std::pair<std::string_view, std::string_view> files[] = {
#include "views.inc"
};

std::vector<std::string> texts_in(const toml::array* array) {
  std::vector<std::string> texts;
  for (std::size_t at = 0; array != nullptr && at < array->size(); ++at)
    texts.push_back((*array)[at].value_or(std::string()));
  return texts;
}

std::vector<View> parse_views() {
  const toml::table file = toml::parse(files[0].second);
  std::vector<View> views;
  for (const toml::node& node : *file["view"].as_array()) {
    const toml::table& view = *node.as_table();
    const auto text = [&](std::string_view key, const std::string& absent = "") { return view[key].value_or(absent); };
    views.push_back({.name = text("name"),
                     .group = text("group"),
                     .title = text("title"),
                     .query = text("query"),
                     .columns = texts_in(view["columns"].as_array()),
                     .rows = view["rows"].value<std::size_t>().value_or(SIZE_MAX),
                     .is_form = view["form"].value_or(false),
                     .null_text = text("null", View().null_text),
                     .cell_height = view["cell-height"].value<std::size_t>().value_or(1),
                     .cuts_beginning = text("truncate") == "beginning",
                     .parts = texts_in(view["parts"].as_array())});
  }
  return views;
}

std::string label_of(const Annotated& thing) {
  const std::string_view label = thing.annotation_value("jdk.jfr.Label");
  return std::string(label.empty() ? thing.name : label);
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && !absl::ascii_isdigit(name.front()) && name != "true" && name != "false" && name != "null" &&
         name != "not" &&
         std::ranges::all_of(name, [](char letter) { return absl::ascii_isalnum(letter) || letter == '_'; });
}

// Lists the columns of a type's events, with those of the structs that have no name of their own.
class EventColumns {
 public:
  EventColumns(View& view, std::size_t frames) : view_(view), frames_(frames) {}

  void add_fields(const Type& type, const std::string& path = "", const std::string& heading = "", int depth = 0) {
    constexpr int deepest = 3;
    constexpr std::size_t most_columns = 200;
    for (const Field& field : type.fields) {
      if (expressions.size() == most_columns) return;
      // JfrPath can spell any other name.
      if (field.name.empty() || field.name.find('`') != std::string_view::npos || valid_utf8(field.name) != field.name)
        continue;
      const std::string name = is_plain_name(field.name) ? std::string(field.name) : fmt::format("`{}`", field.name);
      const bool is_moment = depth == 0 && field.name == "startTime" && type.field("duration") == nullptr;
      const std::string label = heading + (is_moment ? "Time" : field.name == "gcId" ? "GC ID" : label_of(field));
      const Role role = role_of(*field.type);
      const bool has_parts = field.type->kind == TypeKind::structure && !field.type->simple && !field.array &&
                             (role == Role::other || role == Role::old_object);
      if (type.modern_name == "jdk.ActiveSetting" && field.name == "id") {
        add(label, "settingLabel");
      } else if (!has_parts) {
        add(label, expression_for(field, path + name));
      } else if (depth == 0 || (!field.pooled && depth < deepest)) {
        // Constants within constants can form chains and rings.
        add_fields(*field.type, path + name + "/", label + " : ", depth + 1);
      }
    }
  }

  std::vector<std::string> expressions;

 private:
  std::string expression_for(const Field& field, const std::string& path) const {
    switch (field.array ? Role::other : role_of(*field.type)) {
      case Role::stack_trace: return fmt::format(R"(join({}/frames/0:{}/method, " < "))", path, frames_);
      case Role::class_loader: return path + "/type";
      default:
        return field.array || (field.type->kind == TypeKind::structure && !field.type->simple) ? "join(" + path + ")"
                                                                                               : path;
    }
  }

  void add(const std::string& label, const std::string& expression) {
    std::string heading = label;
    for (int number = 2; std::ranges::count(view_.columns, heading) > 0; ++number)
      heading = fmt::format("{} ({})", label, number);
    view_.columns.push_back(heading);
    expressions.push_back(fmt::format("{} as c{}", expression, expressions.size() + 1));
  }

  View& view_;
  std::size_t frames_;
};

std::string with_three_decimals(double number) {
  std::string text = fmt::format("{:.3f}", number);
  if (!std::isfinite(number)) return text;
  text.erase(text.find_last_not_of('0') + 1);
  return text.substr(0, text.size() - (text.ends_with('.') ? 1 : 0));
}

std::string with_thousands(std::string digits) {
  const std::size_t first = digits.starts_with('-') ? 1 : 0;
  for (std::size_t end = std::min(digits.find('.'), digits.size()); end > first + 3; end -= 3)
    digits.insert(end - 3, 1, ',');
  return digits;
}

}  // namespace

std::span<const View> all_views() {
  static const std::vector<View> views = parse_views();
  return views;
}

const View* find_view(std::string_view name) {
  const auto found = std::ranges::find(all_views(), name, &View::name);
  return found == all_views().end() ? nullptr : &*found;
}

std::vector<std::string> view_names() {
  std::vector<std::string> names{"all-events", "all-views", "types"};
  for (const View& view : all_views()) names.push_back(view.name);
  std::ranges::sort(names);
  return names;
}

View view_of_events(const Type& type, std::size_t frames) {
  View view{.name = type.modern_name, .title = label_of(type)};
  EventColumns columns(view, frames);
  columns.add_fields(type);
  if (view.columns.empty()) {
    view.columns = {"Event Type"};
    columns.expressions = {"eventType"};
  }
  const std::string name = '\'' + jfrpath::escaped(type.modern_name) + '\'';
  // A name without a package is also the simple name of other types.
  const bool is_unique =
      type.modern_name.find('.') != std::string::npos && type.modern_name.find_first_of("*?") == std::string::npos;
  view.query = fmt::format("events/{}{} | select({})", name, is_unique ? "" : "[eventType=" + name + "]",
                           absl::StrJoin(columns.expressions, ", "));
  return view;
}

std::string text_in_view(const tables::Cell& cell) {
  if (cell.kind() == tables::Cell::Kind::text && cell.text().find('\n') != std::string_view::npos) {
    return visible(absl::StrReplaceAll(std::string(cell.text()), {{"\n", " "}}));
  }
  if (!cell.is_number()) return tables::readable(cell);
  const bool is_whole = cell.kind() == tables::Cell::Kind::integer;
  const jfrpath::Integer whole = is_whole ? cell.integer() : std::llround(std::clamp(cell.number(), -0x1p62, 0x1p62));
  // The largest unsigned numbers, which mean "no limit", are -1 and -2.
  const auto narrow = static_cast<std::int64_t>(whole);
  const bool wraps = is_whole && whole > INT64_MAX && whole <= UINT64_MAX && cell.unit() != Unit::timespan;
  const double number = wraps ? static_cast<double>(narrow) : cell.number();
  Buffer text;
  switch (cell.unit()) {
    case Unit::none:
      return with_thousands(is_whole ? fmt::format("{}", wraps ? narrow : whole) : with_three_decimals(number));
    case Unit::timestamp:
      return absl::FormatTime("%H:%M:%S", absl::FromUnixSeconds(static_cast<std::int64_t>(whole / 1'000'000'000)),
                              absl::LocalTimeZone());
    default:
      if (cell.unit() == Unit::timespan && number >= 0x1p63) return "Indefinite";
      put_quantity(text, number, narrow, cell.unit());
      return std::string(text.text());
  }
}

}  // namespace jfr::views
