#include "filters/redaction/record_editor.hpp"

#include <cmath>

#include "filters/redaction/masking.hpp"
#include "libjfr/encoding/encode.hpp"

namespace jfr::filters {

ChunkRedactor::ChunkRedactor(Redaction& redaction, const Chunk& chunk)
    : redaction_(redaction),
      chunk_(chunk),
      facts_(redaction.policy().facts(chunk.metadata())),
      field_rules_(redaction.field_rules().bind(chunk)) {
  const SealList& seal = redaction.policy().seal;
  const Type* references = seal.renames() ? chunk.metadata().find_type("jdk.types.Reference") : nullptr;
  if (references == nullptr) return;
  std::string scratch;
  for (const Constant& constant : chunk.constants(*references)) {
    const Value reference(chunk, *references, constant);
    const std::string_view owner = reference.get("object").get("type").get("name").text(scratch);
    const auto [entry, added] = field_owners_.try_emplace(reference.get("field").get("name").stored().data(), owner);
    if (!added && seal.hides_code(owner)) entry->second = owner;
  }
}

bool ChunkRedactor::edits(const Type& type) const {
  const CompiledPolicy& policy = redaction_.policy();
  const bool reads_text =
      !policy.text.empty() || policy.seal.renames() || !redaction_.knowledge().redacted_fields.empty();
  return !field_rules(type).empty() || (reads_text && layout().has_slots(type));
}

std::unique_ptr<RecordEditor> ChunkRedactor::open() { return std::make_unique<RecordRedactor>(*this); }

// The JDK takes a key to mean the same in consecutive chunks, and threads come here in any order, so a key depends on
// the text alone. With 55 bits, one recording in millions has two texts that share one.
std::uint64_t ChunkRedactor::add_constant(const Type& pool, std::string_view text) {
  constexpr std::uint64_t first_new_key = std::uint64_t{1} << 55;
  const std::uint64_t key = first_new_key | TextHash{}(text) % first_new_key;
  Buffer value;
  put_string(value, text);
  const Constant* existing = chunk_.find_constant(pool, key);
  if (existing != nullptr && as_text(existing->value()) == value.text()) return key;  // Our own output has such keys.
  const std::lock_guard lock(mutex_);
  if (existing != nullptr || added_.try_emplace({pool.index, key}, value.text()).first->second != value.text())
    throw Error("two new constants share a key; run this again with another pseudonym key");
  return key;
}

std::string_view ChunkRedactor::owner_of(const StoredText& stored, std::string& scratch) const {
  if (stored.slot.content == Content::field_name) {
    const auto found = field_owners_.find(stored.stored.data());
    return found == field_owners_.end() ? std::string_view() : found->second;
  }
  if (stored.slot.sibling == nullptr || stored.slot.content == Content::text) return {};
  const Value owner = stored.sibling_value(chunk_);
  return (owner.kind() == Value::Kind::structure ? owner.get("name") : owner).text(scratch);
}

std::vector<AddedConstant> ChunkRedactor::finish() {
  redaction_.count(redaction_.edited_metadata(chunk_.metadata())->replaced);
  std::vector<AddedConstant> constants;
  constants.reserve(added_.size());
  for (auto& [entry, value] : added_)
    constants.push_back({&chunk_.metadata().types()[entry.first], entry.second, std::move(value)});
  std::ranges::sort(constants, {},
                    [](const AddedConstant& constant) { return std::pair(constant.type->index, constant.key); });
  return constants;
}

RecordRedactor::RecordRedactor(ChunkRedactor& chunk, Seal seal)
    : shared_(chunk),
      chunk_(chunk.chunk()),
      policy_(chunk.redaction().policy()),
      knowledge_(chunk.redaction().knowledge()),
      tools_(chunk.redaction().borrow_tools()),
      texts_(tools_->texts),
      replace_(policy_.seal.seals() ? TextRedactor::Replace::masks_only : TextRedactor::Replace::all),
      leaves_out_seal_(policy_.seal.seals() && seal == Seal::left_out),
      visits_every_text_(policy_.seal.seals() || !knowledge_.redacted_fields.empty()),
      sieve_(chunk.redaction().sieve_for(chunk_)) {
  const TextLayout& layout = chunk.layout();
  for (const Type& type : chunk_.metadata().types()) {
    const bool always = visits_every_text_ || !layout.has_only_plain_text(type) || layout.has_numbers(type) ||
                        !chunk.field_rules(type).empty();
    attention_.push_back(!sieve_ || !layout.has_texts(type) ? Attention::unsifted
                         : always                           ? Attention::always
                                                            : Attention::if_it_passes);
  }
}

RecordRedactor::~RecordRedactor() {
  try {
    shared_.redaction().count(replaced_, remaining_);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the run is failing for want of memory anyway.
  }
}

void RecordRedactor::edit_event(const Type& type, const std::uint8_t* /*record*/, Bytes payload, Edits& edits) {
  const Attention attention = attention_[type.index];
  if (attention == Attention::unsifted) return edit(type, payload, nullptr, edits);
  if (sieve_->passes_record(payload) || attention == Attention::always) edit(type, payload, &*sieve_, edits);
}

void RecordRedactor::edit_constant(const Type& type, const Constant& constant, Edits& edits) {
  edit(type, constant.value(), nullptr, edits);
}

// The steps for one record, in order: field rules, then each text, and the numbers that the policy takes.
void RecordRedactor::edit(const Type& type, Bytes bytes, const RecordSieve* sieve, Edits& edits) {
  claimed_.clear();
  for (const BoundRule& rule : shared_.field_rules(type)) apply(rule, type, bytes, edits);
  if (claimed_.size() > 1) std::ranges::sort(claimed_);
  const auto is_claimed = [&](Bytes stored) {
    return !claimed_.empty() && std::ranges::binary_search(claimed_, stored.data());
  };
  shared_.layout().for_each_slot(
      type, bytes,
      [&](const StoredText& text) {
        if (is_claimed(text.stored)) return;
        // The pool's entry is edited by itself.
        bool may_hold_anything = text.slot.particular;
        if (!text.in_pool()) {
          const bool is_sifted =
              sieve != nullptr && (!text.slot.particular || (sieve->has_verdicts() && text.slot.is_error()));
          may_hold_anything = !is_sifted || sieve->passes(text.string.content);
        }
        if (may_hold_anything || visits_every_text_) edit_text(text, may_hold_anything, edits);
      },
      [&](const Slot& slot, Bytes stored) {
        if (!is_claimed(stored) && !leaves_out_seal_) edit_number(slot, stored, edits);
      });
}

// The steps for one text, in order: what the detectors and the known values find, then renaming and the seal.
void RecordRedactor::edit_text(const StoredText& stored, bool may_hold_anything, Edits& edits) {
  const Slot& slot = stored.slot;
  const bool watches = !knowledge_.redacted_fields.empty();
  const bool is_pools_own = stored.in_pool() && !slot.particular;
  const bool stays_code = stored.is_code() && policy_.text.listed.empty();
  const bool is_sealed =
      !leaves_out_seal_ && (slot.content == Content::text ? policy_.seal.seals() : slot.content != Content::symbol);
  if (!watches && (is_pools_own || (stays_code && !is_sealed))) return;

  const std::string_view original = stored.text(chunk_, scratch_);
  std::string_view text = may_hold_anything && !stays_code ? redacted(original, stored) : original;
  if (is_sealed && !is_pools_own) {
    const std::string_view sealed = tools_->sealer.seal(text, slot.content, shared_.owner_of(stored, name_scratch_));
    if (sealed != text) count(policy_.rules.renaming_rule, slot.place);
    text = sealed;
  }
  // An entry of the string pool is reported where it is used.
  if (watches && slot.field != nullptr && !(is_pools_own && is_sealed)) note_remaining(text, slot.place);
  if (is_pools_own) return;
  // Only this field may show that a pooled text is harmless, and then it needs a copy of its own.
  const auto pool_changes_it = [&] {
    if (!stored.in_pool() || original.empty() || slot.field->type == shared_.layout().symbols()) return false;
    return policy_.seal.seals() ? slot.field->type->kind == TypeKind::string
                                : !slot.field->pooled && texts_.redact(original, {}).changes();
  };
  if (text != original)
    store(text, slot.field, stored.stored, edits);
  else if (pool_changes_it())
    store(original, slot.field, stored.stored, edits);
}

std::string_view RecordRedactor::redacted(std::string_view text, const StoredText& stored) {
  const auto apply = [&](const TextContext& context) {
    const TextRedactor::Result& result = texts_.redact(text, context, replace_);
    for (const RuleIndex rule : result.applied) count(rule, stored.slot.place);
    if (result.changes()) text = result.text;
  };
  if (stored.slot.sibling == nullptr || stored.slot.content >= Content::class_name) {
    apply(context_of(stored, {}, texts_));
    return text;
  }
  const std::string_view name = stored.sibling_value(chunk_).text(name_scratch_);
  apply(context_of(stored, name, texts_));
  // The copy is judged under the name that it will have, as `audit` judges it.
  text = first_result_.assign(text);
  if (const TextRedactor::Result& new_name = texts_.redact(name, {Reading::name}, replace_); new_name.changes())
    apply(context_of(stored, name_scratch_.assign(new_name.text), texts_));
  return text;
}

void RecordRedactor::edit_number(const Slot& slot, Bytes stored, Edits& edits) {
  static_assert(smallest_keyed_number >= 1 << 14);
  if (stored.size() <= 2 && slot.content == Content::unlisted_number) return;
  Cursor cursor(stored);
  const Value value = Value::read_element(chunk_, *slot.field, cursor);
  if (slot.content != Content::unlisted_number) {
    if (value.integer() == 0) return;
    count(slot.content == Content::secret_number ? slot.context.name.rule : policy_.rules.renaming_rule, slot.place);
    return store_zero(value, stored, edits);
  }
  const bool is_real = value.kind() == Value::Kind::real;
  const bool is_whole = !is_real || (std::abs(value.real()) < 9e18 && value.real() == std::trunc(value.real()));
  if (!is_whole) return;
  const std::int64_t number = is_real ? static_cast<std::int64_t>(value.real()) : value.integer();
  if (number > -smallest_keyed_number && number < smallest_keyed_number) return;
  count(policy_.rules.renaming_rule, slot.place);
  const auto [first, size] = keyed_range(slot.field->type->kind);
  const std::uint64_t keyed = policy_.text.key.number(number, first, size);
  if (!is_real) return store_number(keyed, stored, edits);
  const std::uint64_t bits = stored.size() == sizeof(float) ? std::bit_cast<std::uint32_t>(static_cast<float>(keyed))
                                                            : std::bit_cast<std::uint64_t>(static_cast<double>(keyed));
  auto big_endian = std::bit_cast<std::array<std::uint8_t, sizeof bits>>(bits);
  std::ranges::reverse(big_endian);
  edits.replace(stored, Bytes(big_endian).last(stored.size()));
}

void RecordRedactor::apply(const BoundRule& rule, const Type& type, Bytes bytes, Edits& edits) {
  rule.path.for_each_stored(Value(chunk_, type, bytes), path_scratch_, [&](const Value& selected) {
    for_each_leaf(selected, rule.field, [&](const Value& value, const Field* field) {
      const Bytes stored = field == nullptr ? bytes : value.stored();
      if (stored.data() < bytes.data() || stored.data() >= bytes.data() + bytes.size())
        throw Error("a field rule selects a value in another constant; name it as cp/TYPE/FIELD");
      if (!redact_leaf(value, field, stored, rule.rule, edits)) return;
      claimed_.push_back(stored.data());
      count(rule.rule, rule.place);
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
  if (keyed)
    store_null(chunk_, *field->type, stored, edits);
  else if (value.integer() != 0)
    store_zero(value, stored, edits);
  return keyed || value.integer() != 0;
}

// The text goes inline or into a new entry, so the old entry's other users are not affected.
void RecordRedactor::store(std::string_view text, const Field* field, Bytes stored, Edits& edits) {
  if (field != nullptr && field->pooled)
    store_number(shared_.add_constant(*field->type, text), stored, edits);
  else
    edits.replace_text(stored, text);
}

void RecordRedactor::count(RuleIndex rule, PlaceIndex place) {
  Counts::value_type*& recent = recent_counts_[place % recent_counts_.size()];
  if (recent == nullptr || recent->first.first != rule || recent->first.second != place) {
    const auto [entry, added] = replaced_.try_emplace({rule, place});
    if (added) recent_counts_ = {};  // The others may have moved.
    recent = &*entry;
  }
  ++recent->second;
}

void RecordRedactor::note_remaining(std::string_view text, PlaceIndex place) {
  matches_.clear();
  knowledge_.redacted_fields.find(text, matches_);
  // A short value is in many texts by chance.
  const auto found = std::find_if(matches_.begin(), matches_.end(), [&](const LiteralSet::Match& match) {
    return match.end - match.begin >= std::min<std::size_t>(text.size(), 6);
  });
  if (found != matches_.end()) ++remaining_[{static_cast<RuleIndex>(found->tag), place}];
}

void RecordRedactor::examine(std::string_view text, PlaceIndex place) {
  for (const RuleIndex rule : texts_.redact(text, {}).applied) count(rule, place);
}

}  // namespace jfr::filters
