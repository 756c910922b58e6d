#include "libjfr/export/cached_field.hpp"
#include "libjfr/export/print/nesting.hpp"
#include "libjfr/export/print/renderers.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr {
namespace {

// XML has no way to hold most control characters, U+FFFE or U+FFFF, so those are spelled out.
void put_xml_text(Buffer& out, std::string_view text) {
  std::size_t plain = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::string_view replacement;
    std::size_t length = 1;
    switch (text[at]) {
      case '<': replacement = "&lt;"; break;
      case '>': replacement = "&gt;"; break;
      case '&': replacement = "&amp;"; break;
      case '"': replacement = "&quot;"; break;
      case '\n': replacement = "&#10;"; break;
      case '\r': replacement = "&#13;"; break;
      case '\t': replacement = "&#9;"; break;
      case '\xef':
        length = 3;
        if (text.substr(at, length) == "\ufffe") replacement = "\\ufffe";
        if (text.substr(at, length) == "\uffff") replacement = "\\uffff";
        break;
      default: break;
    }
    if (replacement.empty()) continue;
    put_visible(out, text.substr(plain, at - plain));
    out.append(replacement);
    plain = at + length;
  }
  put_visible(out, text.substr(plain));
}

const char* element_name(const Field& field, bool is_array) {
  const Type* type = field.type;
  for (; !is_array && type->simple; type = type->fields.front().type) is_array = type->fields.front().array;
  return is_array ? "array" : type->kind == TypeKind::structure ? "struct" : "value";
}

class XmlWriter {
 public:
  XmlWriter(const Chunk& chunk, std::size_t stack_depth, ConstantTextCache& cache)
      : chunk_(chunk), stack_depth_(stack_depth), cache_(cache) {}

  void operator()(Buffer& out, const Type& type, const Record& event) {
    nesting_.begin(out, event, 3);
    out.append(xml_document.separator);
    out.append("    <event type=\"");
    put_xml_text(out, type.name);
    out.append("\">\n");
    Cursor cursor(event.payload());
    for (const Field& field : type.fields) {
      const char* element = open_field(out, field);
      put_cached_field(out, cache_, chunk_, field, cursor, [&](const Value& value) { put_rest(out, element, value); });
    }
    out.append("    </event>\n");
  }

 private:
  const char* open_field(Buffer& out, const Field& field) {
    const char* element = element_name(field, field.array);
    open(out, element, "name", field.name);
    return element;
  }

  void open(Buffer& out, const char* element, const char* attribute, std::string_view text) {
    nesting_.indent(out);
    for (const char* part : {"<", element, " ", attribute, "=\""}) out.append(part);
    put_xml_text(out, text);
    out.push_back('"');
  }

  // All that follows an element's first attribute.
  void put_rest(Buffer& out, const char* element, const Value& value) {
    if (value.is_null() || nesting_.is_open(value)) return out.append(" xsi:nil=\"true\"/>\n");
    if (value.kind() == Value::Kind::array) out.append(" size=\"" + std::to_string(value.size()) + "\"");
    out.push_back('>');
    if (value.kind() < Value::Kind::structure) {
      put_scalar(out, value);
    } else {
      out.push_back('\n');
      put_children(out, value);
      nesting_.indent(out);
    }
    for (const char* part : {"</", element, ">\n"}) out.append(part);
  }

  void put_children(Buffer& out, const Value& parent) {
    nesting_.enter(parent);
    if (parent.kind() == Value::Kind::structure) {
      parent.for_each_field(
          [&](const Field& field, const Value& value) { put_rest(out, open_field(out, field), value); });
    } else {
      const char* element = element_name(*parent.field(), false);
      std::size_t index = 0;
      const auto put_element = [&](const Value& value) {
        open(out, element, "index", std::to_string(index++));
        put_rest(out, element, value);
      };
      parent.for_each_element(put_element, role_of(*parent.type()) == Role::frame ? stack_depth_ : SIZE_MAX);
    }
    nesting_.leave();
  }

  void put_scalar(Buffer& out, const Value& value) {
    if (value.time_kind() == TimeKind::timespan) return put_jdk_timespan(out, value.time());
    if (value.time_kind() == TimeKind::timestamp) {
      return put_jdk_timestamp(out, value.time(), chunk_.metadata().utc_offset_seconds());
    }
    switch (value.kind()) {
      case Value::Kind::boolean: return out.append(value.boolean() ? "true" : "false");
      case Value::Kind::integer: return put_integer(out, value);
      case Value::Kind::real: return put_real(out, value);
      case Value::Kind::character: return put_xml_text(out, character_text(value));
      default: return put_xml_text(out, value.text(scratch_));
    }
  }

  const Chunk& chunk_;
  std::size_t stack_depth_;
  ConstantTextCache& cache_;
  Nesting nesting_;
  std::string scratch_;
};

}  // namespace

RendererFactory xml_renderers(const Chunk& chunk, std::size_t stack_depth) {
  return [&chunk, stack_depth, cache = std::make_shared<ConstantTextCache>(chunk.constant_count())] {
    return XmlWriter(chunk, stack_depth, *cache);
  };
}

}  // namespace jfr
