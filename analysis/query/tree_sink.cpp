#include <fmt/core.h>

#include "analysis/query/outlet.hpp"
#include "analysis/tables/readable.hpp"
#include "filters/jfrpath/label.hpp"
#include "jfr/limits.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::query {
namespace {

class TreeSink : public tables::Sink {
 public:
  TreeSink(Print print, std::size_t depth) : tables::Sink(std::move(print)), depth_(depth) {}

  Nesting nesting() const override { return Nesting::whole; }

  // A query's row comes as one cell.
  void encode(Buffer& out, tables::Row row) const override {
    const std::size_t start = out.size();
    Arena arena;
    if (row.size() == 1) put_parts(out, row.front().value, 0, arena);
    if (out.size() > start) return;
    for (const auto& [name, value] : row) put(out, name, value, 0, arena);
  }

  void write(std::string_view row) override {
    if (std::exchange(begun_, true)) out_.push_back('\n');
    out_.append(row);
  }

 private:
  static bool has_parts(const Datum& datum) {
    if (datum.kind() == Datum::Kind::object) return !datum.object().shown().empty();
    return datum.is_array() ? datum.array_size() > 0 : !datum.is_scalar();
  }

  static std::string summary_of(const Datum& value, Arena& arena) {
    constexpr std::size_t longest = 200;
    if (value.is_null()) return "null";
    return tables::readable(value.is_scalar() ? value : Datum::text(display_name(value, arena, longest)));
  }

  void put_parts(Buffer& out, const Datum& datum, std::size_t level, Arena& arena) const {
    if (datum.is_array()) {
      std::size_t index = 0;
      for_each_item(datum, arena, [&](const Datum& item) { put(out, std::to_string(index++), item, level, arena); });
    } else if (datum.kind() == Datum::Kind::stored) {
      for (const auto& [name, value] : fields_of(datum.stored(), arena)) put(out, name, value, level, arena);
    } else if (datum.kind() == Datum::Kind::object) {
      put_parts(out, datum.object().base, level, arena);
      for (const auto& [name, value] : datum.object().shown()) put(out, name, value, level, arena);
    }
  }

  void put(Buffer& out, std::string_view name, const Datum& value, std::size_t level, Arena& arena) const {
    if (out.size() > limits::rendered_bytes)
      throw Error("a row expands beyond the limit of 512 MiB of text; lower --depth");
    const Arena::Mark mark = arena.mark();
    const bool opens = level + 1 < depth_ && has_parts(value);
    const std::string text = opens ? "" : " " + summary_of(value, arena);
    out.append(fmt::format("{:{}}{}:{}\n", "", 2 * level, visible(name), text));
    if (opens) put_parts(out, value, level + 1, arena);
    arena.rewind(mark);
  }

  std::size_t depth_;
  bool begun_ = false;
};

}  // namespace

std::unique_ptr<tables::Sink> tree_sink(tables::Sink::Print print, std::size_t depth) {
  return std::make_unique<TreeSink>(std::move(print), depth);
}

}  // namespace jfr::query
