#include "filters/api/callback_editor.hpp"

#include <fmt/core.h>

#include "filters/redaction/masking.hpp"
#include "filters/text/rules.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::filters {
namespace {

// A field, or one element of an array field, with its value.
struct Place {
  const Field& field;
  bool element;
  const Value& value;

  // The type into whose pool the stored bytes are a key; null if they are the value itself.
  const Type* pool() const {
    for (const Field* wrapped = &field;; wrapped = &wrapped->type->fields.front()) {
      if (wrapped->array && (!element || wrapped != &field)) return nullptr;
      if (wrapped->pooled) return wrapped->type;
      if (!wrapped->type->simple) return nullptr;
    }
  }
};

class CallbackRecordEditor final : public RecordEditor {
 public:
  CallbackRecordEditor(const FieldCallback& callback, const Chunk& chunk) : callback_(callback) { scope_.enter(chunk); }

  void edit_event(const Type& type, const std::uint8_t* record, Bytes payload, Edits& edits) override {
    scope_.next_event();
    const Event event(type, {record, payload.data(), payload.data() + payload.size(), type.id}, scope_);
    show_parts(event.value(), event, edits);
  }
  void edit_constant(const Type& /*type*/, const Constant& /*constant*/, Edits& /*edits*/) override {}

 private:
  void show_parts(const Value& whole, const Event& event, Edits& edits) {
    if (whole.kind() == Value::Kind::structure) {
      whole.for_each_field([&](const Field& field, const Value& value) { show({field, false, value}, event, edits); });
    } else {
      whole.for_each_element([&](const Value& value) { show({*whole.field(), true, value}, event, edits); });
    }
  }

  void show(const Place& place, const Event& event, Edits& edits) {
    const Verdict verdict = callback_(View(place.value, scope_), event);
    if (!verdict.changes) {
      if (place.pool() == nullptr) show_parts(place.value, event, edits);
    } else if (!verdict.text) {
      mask(place, edits);
    } else if (place.pool() == nullptr && place.value.kind() != Value::Kind::array &&
               place.value.type()->kind == TypeKind::string) {
      edits.replace_text(place.value.stored(), *verdict.text);
    } else {
      throw Error(fmt::format("{}/{} is no String that the event holds: it can be masked, but not replaced with text",
                              visible(event.type_name()), visible(place.field.name)));
    }
  }

  void mask(const Place& place, Edits& edits) const {
    const Value& value = place.value;
    if (value.is_null()) return;
    if (const Type* pool = place.pool()) {
      store_null(scope_.chunk(), *pool, value.stored(), edits);
    } else if (value.kind() == Value::Kind::string) {
      edits.replace_text(value.stored(), mask_text);
    } else if (value.kind() == Value::Kind::structure) {
      value.for_each_field([&](const Field& field, const Value& part) { mask({field, false, part}, edits); });
    } else {
      store_zero(value, value.stored(), edits);
    }
  }

  const FieldCallback& callback_;
  detail::Scope scope_;
};

class CallbackChunkEditor final : public ChunkEditor {
 public:
  CallbackChunkEditor(const FieldCallback& callback, const Chunk& chunk) : callback_(callback), chunk_(chunk) {}

  bool edits(const Type& type) const override { return type.is_event; }
  std::unique_ptr<RecordEditor> open() override { return std::make_unique<CallbackRecordEditor>(callback_, chunk_); }

 private:
  const FieldCallback& callback_;
  const Chunk& chunk_;
};

class CallbackEditor final : public Editor {
 public:
  explicit CallbackEditor(const FieldCallback& callback) : callback_(callback) {}

  std::unique_ptr<ChunkEditor> bind(const Chunk& chunk) override {
    return std::make_unique<CallbackChunkEditor>(callback_, chunk);
  }

 private:
  const FieldCallback& callback_;
};

}  // namespace

std::shared_ptr<Editor> callback_editor(const FieldCallback& callback) {
  return std::make_shared<CallbackEditor>(callback);
}

}  // namespace jfr::filters
