// The values are those of JsonWriter, spread over lines as the JDK spreads them.

#include "libjfr/formats/cached_field.hpp"
#include "libjfr/formats/print/renderers.hpp"
#include "libjfr/formats/scalars.hpp"

namespace jfr {
namespace {

constexpr std::size_t field_indent = 8;

struct SharedText {
  SharedText(JsonFormat& format, const Chunk& chunk) : json(format, chunk), cache(chunk.constant_count()) {}

  JsonChunk json;
  ConstantTextCache cache;
};

std::size_t string_length(std::string_view json) {
  std::size_t at = 1;
  while (json[at] != '"') at += json[at] == '\\' ? 2 : 1;
  return at + 1;
}

// Only objects break lines and indent: an array's elements follow one another on the line.
void put_indented(Buffer& out, std::string_view json) {
  // Past this depth lines start no further right, so that the text stays in proportion to the JSON.
  static const std::string line_start = "\n" + std::string(200, ' ');
  std::size_t indent = field_indent;
  const auto new_line = [&] { out.append(std::string_view(line_start).substr(0, 1 + indent)); };
  std::string open;
  while (!json.empty()) {
    const char next = json.front();
    const std::size_t length = next == '"' ? string_length(json) : 1;
    if (next == '}') {
      indent -= 2;
      new_line();
    }
    out.append(json.substr(0, length));
    json.remove_prefix(length);
    if (next == '{' || next == '[') open.push_back(next);
    if (next == '}' || next == ']') open.pop_back();
    if (next == ':' || next == ',') out.push_back(' ');
    if (next == '{') indent += 2;
    if (next == '{' || (next == ',' && open.back() == '{')) new_line();
  }
}

class IndentedJson {
 public:
  explicit IndentedJson(SharedText& shared) : shared_(shared), writer_(shared.json) {}

  void operator()(Buffer& out, const Type& type, const Record& event) {
    const std::size_t start = out.size();
    out.append(json_document.separator);
    out.append("{\n      \"type\": ");
    put_json_string(out, type.name);
    out.append(", \n      \"values\": {");
    Cursor cursor(event.payload());
    for (const Field& field : type.fields) {
      out.append(field.index == 0 ? std::string_view("\n        ") : ", \n        ");
      check_expansion(out, start, event.begin);
      put_json_string(out, field.name);
      out.append(": ");
      put_cached_field(out, shared_.cache, shared_.json.chunk, field, cursor,
                       [&](const Value& value) { put(out, value); });
    }
    out.append("\n      }\n    }");
  }

 private:
  void put(Buffer& out, const Value& value) {
    if (value.kind() < Value::Kind::structure) return writer_.put_value(out, value);
    Buffer compact;
    writer_.put_value(compact, value);
    put_indented(out, compact.text());
  }

  SharedText& shared_;
  JsonWriter writer_;
};

}  // namespace

RendererFactory indented_json_renderers(const Chunk& chunk, JsonFormat& format) {
  return [shared = std::make_shared<SharedText>(format, chunk)] { return IndentedJson(*shared); };
}

}  // namespace jfr
