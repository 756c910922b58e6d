#include "filters/redaction/record_redactor.hpp"

#include "filters/redaction/verification.hpp"
#include "libjfr/encoding/encode.hpp"

namespace jfr::filters {

RecordRedactor::RecordRedactor(ChunkRedactor& chunk)
    : shared_(chunk),
      chunk_(chunk.chunk()),
      watched_(chunk.redaction().lessons().watched),
      spares_code_(watched_.empty() && chunk.redaction().policy().text.listed.empty()),
      has_shapes_(chunk.redaction().policy().text.detector.has_shapes()),
      borrowed_(chunk.redaction().borrow_texts()),
      texts_(*borrowed_),
      sieves_{Sieve(chunk_.bytes()), Sieve(chunk_.bytes())} {}

void RecordRedactor::edit_event(const Type& type, const std::uint8_t* /*record*/, Bytes payload, Edits& edits) {
  const Scrutiny scrutiny = shared_.scrutiny(type);
  const auto mark = [&](Bytes block, Marks& marks) { texts_.mark(block, scrutiny, marks); };
  if (!shared_.layout().has_only_plain_text(type) || !shared_.field_rules(type).empty() || !watched_.empty() ||
      sieves_[scrutiny == Scrutiny::full ? 1 : 0].holds_mark(payload, mark))
    return edit(type, payload, edits);
  if (has_shapes_)
    shared_.layout().for_each_text(type, payload, [&](const StoredText& text) {
      if (!text.in_pool()) edit_shapes(text, scrutiny, edits);
    });
}

void RecordRedactor::edit(const Type& type, Bytes bytes, Edits& edits) {
  redacted_.clear();
  for (const BoundRule& rule : shared_.field_rules(type)) apply(rule, type, bytes, edits);
  if (redacted_.size() > 1) std::sort(redacted_.begin(), redacted_.end());
  const Scrutiny scrutiny = shared_.scrutiny(type);
  shared_.layout().for_each_text(type, bytes, [&](const StoredText& text) {
    if (text.is_code() && spares_code_) return;
    if (std::binary_search(redacted_.begin(), redacted_.end(), text.stored.data())) return;
    if (text.slot.particular || !watched_.empty()) return edit_text(text, scrutiny, edits);
    if (text.in_pool()) return;
    if (texts_.is_marked(text.string.content, scrutiny))
      edit_text(text, scrutiny, edits);
    else if (has_shapes_)
      edit_shapes(text, scrutiny, edits);
  });
}

void RecordRedactor::count_replacement(RuleIndex rule, PlaceIndex place) {
  Counts::value_type*& recent = recent_counts_[place % recent_counts_.size()];
  if (recent == nullptr || recent->first.first != rule || recent->first.second != place) {
    const auto [entry, added] = replaced_.try_emplace({rule, place});
    if (added) recent_counts_ = {};  // The others may have moved.
    recent = &*entry;
  }
  ++recent->second;
}

void RecordRedactor::apply(const BoundRule& rule, const Type& type, Bytes bytes, Edits& edits) {
  rule.path.for_each_stored(Value(chunk_, type, bytes), path_scratch_, [&](const Value& selected) {
    for_each_leaf(selected, rule.field, [&](const Value& value, const Field* field) {
      const Bytes stored = field == nullptr ? bytes : value.stored();
      if (stored.data() < bytes.data() || stored.data() >= bytes.data() + bytes.size())
        throw Error("a field rule selects a value in another constant; name it as cp/TYPE/FIELD");
      redacted_.push_back(stored.data());
      if (redact_leaf(value, field, stored, rule.rule, edits)) count_replacement(rule.rule, rule.place);
    });
  });
}

// Returns whether the value changes.
bool RecordRedactor::redact_leaf(const Value& value, const Field* field, Bytes stored, RuleIndex rule, Edits& edits) {
  const bool keyed = field != nullptr && field->pooled;
  if (value.kind() == Value::Kind::string && (!keyed || is_stored_as_string(*field->type))) {
    const auto replacement = texts_.replace(value.text(scratch_), rule);
    if (replacement) store(*replacement, field, stored, edits);
    return replacement.has_value();
  }
  if (keyed) {
    store_key(shared_.unused_key(*field->type), stored, edits);
    return true;
  }
  if (value.integer() == 0) return false;
  constexpr std::array<std::uint8_t, sizeof(double)> zeros{};
  edits.replace(stored, Bytes(zeros).first(value.kind() == Value::Kind::real ? stored.size() : 1));
  return true;
}

// For a text without context or marks.
void RecordRedactor::edit_shapes(const StoredText& stored, Scrutiny scrutiny, Edits& edits) {
  if (stored.is_code()) return;
  const TextRedactor::Head* head = texts_.redacted_head(stored.string.content);
  if (head == nullptr) return edit_text(stored, scrutiny, edits);
  if (head->applied.empty()) return;
  for (const RuleIndex rule : head->applied) count_replacement(rule, stored.slot.place);
  edits.replace_text(stored.stored, head->redacted, as_text(stored.string.content.subspan(head->size)));
}

void RecordRedactor::edit_text(const StoredText& stored, Scrutiny scrutiny, Edits& edits) {
  const TextSlot& slot = stored.slot;
  const TextContext context = stored.context(chunk_, texts_, scratch_);
  const std::string_view text = stored.text(chunk_, scratch_);
  if (stored.in_pool()) scrutiny = Scrutiny::full;
  const auto redacted = texts_.redact(text, context, stored.is_code() ? Scrutiny::listed : scrutiny);
  // An entry of the string pool is reported where it is used.
  if (!watched_.empty() && slot.field != nullptr) note_remaining(redacted.value_or(text), slot.place);
  if (stored.in_pool() && !slot.particular) return;

  if (redacted) {
    for (const RuleIndex rule : texts_.applied()) count_replacement(rule, slot.place);
    store(*redacted, slot.field, stored.stored, edits);
  } else if (stored.in_pool() && !slot.field->pooled && texts_.redact(text, {})) {
    store(text, slot.field, stored.stored, edits);  // Only this field shows that the text is harmless.
  }
}

// The text goes inline or into a new entry, so the old entry's other users are not affected.
void RecordRedactor::store(std::string_view text, const Field* field, Bytes stored, Edits& edits) {
  if (field != nullptr && field->pooled)
    store_key(shared_.add_constant(*field->type, text), stored, edits);
  else
    edits.replace_text(stored, text);
}

void RecordRedactor::store_key(std::uint64_t key, Bytes stored, Edits& edits) {
  key_.clear();
  put_varint(key_, key);
  edits.replace(stored, key_.bytes());
}

void RecordRedactor::note_remaining(std::string_view text, PlaceIndex place) {
  matches_.clear();
  watched_.find(text, matches_);
  // A short value is in many texts by chance.
  const auto found = std::find_if(matches_.begin(), matches_.end(), [&](const LiteralSet::Match& match) {
    return match.end - match.begin >= std::min<std::size_t>(text.size(), 6);
  });
  if (found != matches_.end()) ++remaining_[{static_cast<RuleIndex>(found->tag), place}];
}

void RecordRedactor::verify(Bytes records) {
  const Redaction& redaction = shared_.redaction();
  verify_records(records, chunk_, redaction.policy(), redaction.lessons().known, texts_);
}

void RecordRedactor::examine(std::string_view text, PlaceIndex place) {
  texts_.redact(text, {});
  for (const RuleIndex rule : texts_.applied()) count_replacement(rule, place);
}

}  // namespace jfr::filters
