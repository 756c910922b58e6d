#include <cmath>

#include "analysis/query/context.hpp"
#include "filters/jfrpath/label.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::query {
namespace {

using Kind = Datum::Kind;

// Everything is written with a comma before it, and the first comma becomes the bracket.
void enclose(Buffer& out, std::size_t start, char opening, char closing) {
  if (out.size() == start) out.push_back(',');
  out.data()[start] = opening;
  out.push_back(closing);
}

bool is_made_by_query(const Datum& datum) { return datum.kind() == Kind::object && datum.object().json.empty(); }

}  // namespace

JsonChunk& LazyJson::get() {
  std::call_once(made_, [&] { json_.emplace(format_, chunk_); });
  return *json_;
}

void Context::put_json(Buffer& out, const Datum& datum) {
  const std::size_t start = out.size();
  if (datum.kind() == Kind::text) {
    put_json_string(out, datum.text());
  } else if (datum.kind() == Kind::stored) {
    if (!writer_) writer_.emplace(json_->get());
    writer_->put_value(out, datum.stored());
  } else if (datum.kind() == Kind::list) {
    for (const Datum& item : datum.list()) {
      out.push_back(',');
      put_json(out, item);
    }
    enclose(out, start, '[', ']');
  } else if (datum.kind() == Kind::object) {
    is_made_by_query(datum) ? put_row_json(out, datum) : out.append(datum.object().json);
  } else if (datum.is_null() || (datum.kind() == Kind::real && !std::isfinite(datum.number()))) {
    out.append("null");
  } else {
    const bool quoted = datum.kind() == Kind::integer && datum.unit() == Unit::timestamp;
    if (quoted) out.push_back('"');
    put_plain(out, datum);
    if (quoted) out.push_back('"');
  }
}

void Context::put_row_json(Buffer& out, const Datum& row) {
  const std::size_t start = out.size();
  put_members(out, row);
  enclose(out, start, '{', '}');
}

void Context::put_member(Buffer& out, const Member& member) {
  out.push_back(',');
  put_json_string(out, member.name);
  out.push_back(':');
  put_json(out, member.value);
}

void Context::put_members(Buffer& out, const Datum& row) {
  if (is_made_by_query(row)) {
    const Object& object = row.object();
    const auto put_those = [&](bool joined) {
      for (const Member& member : object.shown()) {
        if (member.name.starts_with('$') == joined) put_member(out, member);
      }
    };
    put_those(false);
    if (!object.base.is_scalar()) put_members(out, object.base);
    return put_those(true);
  }
  const std::size_t start = out.size();
  if (!row.is_scalar() && !row.is_array()) put_json(out, row);
  if (out.size() > start && out.data()[start] == '{') {
    out.data()[start] = ',';
    return out.truncate(out.size() == start + 2 ? start : out.size() - 1);
  }
  out.truncate(start);
  put_member(out, {"value", row});
}

std::string_view Context::identity(const Datum& datum) {
  text_.clear();
  if (datum.kind() == Kind::text) {
    text_.push_back('t');
    text_.append(datum.text());
  } else {
    text_.push_back('j');
    put_json(text_, datum);
  }
  return text_.text();
}

}  // namespace jfr::query
