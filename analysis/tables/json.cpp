#include <cmath>

#include "analysis/tables/sinks.hpp"
#include "filters/jfrpath/label.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::tables {
namespace {

class JsonSink : public Sink {
 public:
  JsonSink(Print print, bool one_array) : Sink(std::move(print)), one_array_(one_array) {}

  Nesting nesting() const override { return Nesting::json; }

  void encode(Buffer& out, Row row) const override {
    const std::size_t start = out.size();
    for (const auto& [name, cell] : row) {
      out.push_back(',');
      put_json_string(out, name);
      out.push_back(':');
      put_json(out, cell);
    }
    enclose_json(out, start, '{', '}');
  }

  void write(std::string_view row) override {
    if (one_array_) out_.append(std::exchange(begun_, true) ? ",\n" : "[\n");
    out_.append(row);
    if (!one_array_) out_.push_back('\n');
  }

  void finish() override {
    if (one_array_) out_.append(begun_ ? "\n]\n" : "[]\n");
  }

 private:
  bool one_array_;
  bool begun_ = false;
};

}  // namespace

void put_json(Buffer& out, const Cell& cell) {
  if (cell.kind() == Cell::Kind::text) return put_json_string(out, cell.text());
  if (cell.is_null() || (cell.kind() == Cell::Kind::real && !std::isfinite(cell.number()))) return out.append("null");
  const bool quoted = cell.kind() == Cell::Kind::integer && cell.unit() == Unit::timestamp;
  if (quoted) out.push_back('"');
  put_plain(out, cell);
  if (quoted) out.push_back('"');
}

void enclose_json(Buffer& out, std::size_t start, char opening, char closing) {
  if (out.size() == start) out.push_back(',');
  out.data()[start] = opening;
  out.push_back(closing);
}

std::unique_ptr<Sink> json_sink(Sink::Print print, bool one_array) {
  return std::make_unique<JsonSink>(std::move(print), one_array);
}

}  // namespace jfr::tables
