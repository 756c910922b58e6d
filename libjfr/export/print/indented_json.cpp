// The values are those of JsonWriter, spread over lines as the JDK spreads them.

#include <algorithm>

#include "libjfr/export/cached_field.hpp"
#include "libjfr/export/print/renderers.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr {
namespace {

constexpr std::size_t field_indent = 8;

struct SharedText {
  SharedText(JsonFormat& format, const Chunk& chunk) : json(format, chunk), cache(chunk.constant_count()) {}

  JsonChunk json;
  ConstantTextCache cache;
};

bool is_punctuation(char c) { return c == ':' || c == ',' || (c | 0x20) == '{' || (c | 0x20) == '}'; }

// The length of the string, number or word that valid JSON starts with; 0 if it starts with punctuation.
std::size_t scalar_length(std::string_view json) {
  if (json.front() != '"') return std::ranges::find_if(json, is_punctuation) - json.begin();
  for (std::size_t quote = json.find('"', 1);; quote = json.find('"', quote + 1)) {
    if ((quote - json.find_last_not_of('\\', quote - 1)) % 2 == 1) return quote + 1;
  }
}

// Only objects break lines and indent: an array's elements follow one another on the line.
void put_indented(Buffer& out, std::string_view json) {
  // Past this depth lines start no further right, so that the text stays in proportion to the JSON.
  constexpr std::size_t deepest = 200;
  constexpr std::size_t usual = 32;
  std::size_t indent = field_indent;
  const auto new_line = [&](char* at) {
    *at++ = '\n';
    indent <= usual ? std::memset(at, ' ', usual) : std::memset(at, ' ', deepest);
    return at + std::min(indent, deepest);
  };
  std::string open;
  while (!json.empty()) {
    const std::size_t length = scalar_length(json);
    char* at = std::copy_n(json.begin(), length, out.reserve(length + deepest + usual));
    const char next = length < json.size() ? json[length] : '\0';
    json.remove_prefix(std::min(length + 1, json.size()));
    if (next == '}') {
      indent -= 2;
      at = new_line(at);
    }
    if (next != '\0') *at++ = next;
    if (next == '{' || next == '[') open.push_back(next);
    if (next == '}' || next == ']') open.pop_back();
    if (next == ':' || next == ',') *at++ = ' ';
    if (next == '{') indent += 2;
    if (next == '{' || (next == ',' && open.back() == '{')) at = new_line(at);
    out.advance_to(at);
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
