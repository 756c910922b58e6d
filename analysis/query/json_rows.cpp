#include "analysis/query/row_writer.hpp"

namespace jfr::query {
namespace {

class JsonRows : public RowWriter {
 public:
  JsonRows(Print print, bool one_array) : RowWriter(std::move(print)), one_array_(one_array) {}

  void encode(Buffer& out, const Datum& row, Context& context) const override { context.put_row_json(out, row); }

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

std::unique_ptr<RowWriter> json_writer(RowWriter::Print print, bool one_array) {
  return std::make_unique<JsonRows>(std::move(print), one_array);
}

}  // namespace jfr::query
