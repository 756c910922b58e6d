#include "filters/redaction/audit.hpp"

#include <fmt/core.h>

#include "filters/redaction/learning_pass.hpp"
#include "filters/redaction/metadata_texts.hpp"
#include "filters/redaction/record_editor.hpp"
#include "filters/redaction/remaining_texts.hpp"
#include "filters/redaction/seal_check.hpp"
#include "libjfr/reading/walk.hpp"

namespace jfr::filters {
namespace {

// What an audit counts besides texts.
struct Tally {
  std::uint64_t undeclared_events = 0;
  std::uint64_t spare_bytes = 0;
  std::uint64_t stray_records = 0;
  std::map<std::string, std::uint64_t, std::less<>> events_to_drop;  // By type.
  std::map<PlaceIndex, std::uint64_t> unsealed;

  void add(const Tally& other) {
    undeclared_events += other.undeclared_events;
    spare_bytes += other.spare_bytes;
    stray_records += other.stray_records;
    for (const auto& [type, count] : other.events_to_drop) events_to_drop[type] += count;
    for (const auto& [place, count] : other.unsealed) unsealed[place] += count;
  }
};

// A visitor for walk().
struct SymbolUses {
  void key(const Field& field, std::uint64_t key) {
    if (field.type == symbols) keys.insert(key);
  }

  const Type* symbols;
  absl::flat_hash_set<std::uint64_t> keys;
};

// Lets the real editor count what it would change, and throws its edits away.
class AuditTask : public ChunkTask {
 public:
  AuditTask(Redaction& redaction, const Chunk& chunk, Tally& total)
      : redaction_(redaction), chunk_(chunk), redactor_(redaction, chunk), selector_(chunk), total_(total) {
    if (redaction.policy().seal.seals()) seal_.emplace(redaction.policy());
    for (const auto& filter : redaction.drop_filters()) filter->restrict(chunk, selector_);
    for (const Type& type : chunk.metadata().types()) edited_.push_back(redactor_.edits(type));
  }

  Delivery process(Bytes records) override {
    RecordRedactor editor(redactor_, RecordRedactor::Seal::left_out);
    Tally tally;
    Edits edits;
    for (const Record& record : Records(records)) {
      if (const Type* type = chunk_.metadata().event_type(record.type_id)) {
        tally.spare_bytes += walk(*type, record.payload(), SkipEverything{}).size();
        if (!selector_.may_keep(*type)) ++tally.events_to_drop[std::string(type->name)];
        if (edited_[type->index]) editor.edit_event(*type, record.begin, record.payload(), edits);
        check_seal(*type, record.payload(), tally);
        if (!edits.empty()) edits = {};
      } else if (record.is_event()) {
        ++tally.undeclared_events;
      } else if (record.type_id == Record::metadata_id) {
        inspect_metadata(record, editor, tally);
      } else if (!on_chain(record)) {
        ++tally.stray_records;
      }
    }
    return {[this, tally = std::move(tally)] { total_.add(tally); }};
  }

  Delivery finish() override {
    RecordRedactor editor(redactor_, RecordRedactor::Seal::left_out);
    Edits edits;
    Tally tally;
    SymbolUses uses{redactor_.layout().symbols()};
    for (const Type& type : chunk_.metadata().types()) {
      const auto refers = [&](const Field& field) { return field.type == uses.symbols; };
      const bool has_symbols = std::any_of(type.fields.begin(), type.fields.end(), refers);
      if (!has_symbols && !edited_[type.index]) continue;
      for (const Constant& constant : chunk_.constants(type)) {
        if (has_symbols) walk(type, constant.value(), uses);
        if (edited_[type.index]) editor.edit_constant(type, constant, edits);
        check_seal(type, constant.value(), tally);
        if (!edits.empty()) edits = {};
      }
    }
    if (uses.symbols != nullptr) inspect_unused_symbols(uses, editor, tally);
    return {[this, tally = std::move(tally)] { total_.add(tally); }};
  }

 private:
  void check_seal(const Type& type, Bytes bytes, Tally& tally) const {
    if (!seal_) return;
    std::string scratch;
    std::string owner;
    redactor_.layout().for_each_slot(
        type, bytes,
        [&](const StoredText& stored) {
          if (stored.in_pool() && !stored.slot.particular) return;
          if (!seal_->allows(stored.text(chunk_, scratch), stored.slot.content, redactor_.owner_of(stored, owner)))
            ++tally.unsealed[stored.slot.place];
        },
        [&](const Slot& slot, Bytes stored) {
          Cursor cursor(stored);
          if (!seal_->allows_number(Value::read_element(chunk_, *slot.field, cursor), slot.content))
            ++tally.unsealed[slot.place];
        });
  }

  // A text that belongs to no field.
  void examine(std::string_view text, PlaceIndex place, RecordRedactor& editor, Tally& tally) const {
    if (!seal_) return editor.examine(text, place);
    if (!seal_->allows(text, Content::text, {})) ++tally.unsealed[place];
  }

  bool on_chain(const Record& record) const {
    const auto chain = chunk_.checkpoints();
    const auto found =
        std::partition_point(chain.begin(), chain.end(), [&](const Record& link) { return link.begin < record.begin; });
    return found != chain.end() && found->begin == record.begin;
  }

  // Nothing shows that a symbol is code unless a class, a method or the like uses it.
  void inspect_unused_symbols(const SymbolUses& uses, RecordRedactor& editor, Tally& tally) const {
    const PlaceIndex place = redaction_.policy().places.of(*uses.symbols, nullptr);
    std::string scratch;
    for (const Constant& symbol : chunk_.constants(*uses.symbols)) {
      if (uses.keys.contains(symbol.key) && chunk_.find_constant(*uses.symbols, symbol.key)->id == symbol.id) continue;
      examine(Value(chunk_, *uses.symbols, symbol).text(scratch), place, editor, tally);
    }
  }

  void inspect_metadata(const Record& record, RecordRedactor& editor, Tally& tally) const {
    const bool current = record.begin == chunk_.metadata_record().begin;
    ElementTree tree;
    try {
      tree = ElementTree::decode(metadata_body(record));
    } catch (const DecodeError&) {
      ++tally.stray_records;
      return;
    }
    tally.spare_bytes += tree.spare_bytes;
    const PlaceIndex place = redaction_.policy().places.of(current ? "metadata" : "stale metadata");
    absl::flat_hash_set<const char*> used;
    for_each_metadata_text(tree.root, [&](std::string_view& text, MetadataRole /*role*/) { used.insert(text.data()); });
    for (const std::string& text : tree.strings)
      if (!used.contains(text.data())) examine(text, place, editor, tally);
    Counts replaced;
    if (const std::size_t faults = seal_ ? seal_->count_faults(tree.root) : 0; faults > 0)
      tally.unsealed[place] += faults;
    redaction_.edit_elements(tree, place, replaced, !seal_);
    redaction_.count(replaced);
  }

  Redaction& redaction_;
  const Chunk& chunk_;
  ChunkRedactor redactor_;
  EventSelector selector_;
  std::optional<SealCheck> seal_;
  std::vector<bool> edited_;  // By type index.
  Tally& total_;
};

}  // namespace

class Audit::Inspection : public Pass {
 public:
  explicit Inspection(std::shared_ptr<Redaction> redaction) : redaction_(std::move(redaction)) {}

  std::unique_ptr<ChunkTask> start(const Chunk& chunk) override {
    return std::make_unique<AuditTask>(*redaction_, chunk, tally_);
  }
  bool reads_separators() const override { return true; }

  // Taken now, since a later pass would count the same texts again.
  void end() override {
    Counts unsealed;
    for (const auto& [place, count] : tally_.unsealed)
      unsealed[{redaction_->policy().rules.renaming_rule, place}] = count;
    redaction_->count(unsealed);
    report_ = redaction_->report();
  }

  const RedactionReport& report() const { return report_; }
  const Tally& tally() const { return tally_; }

 private:
  std::shared_ptr<Redaction> redaction_;
  Tally tally_;
  RedactionReport report_;
};

Audit::Audit(const Redactor& redactor)
    : redaction_(redactor.begin_recording()), inspection_(std::make_shared<Inspection>(redaction_)) {
  if (redactor.policy().sifts) throw std::logic_error("an audit takes the plain path");
}

std::vector<std::shared_ptr<Pass>> Audit::passes() const { return {learning_pass(redaction_), inspection_}; }

std::shared_ptr<RemainingTexts> Audit::remaining_texts() const { return std::make_shared<RemainingTexts>(redaction_); }

Audit::Result Audit::result() const {
  Result result{inspection_->report()};
  const Tally& tally = inspection_->tally();
  for (const auto& [type, count] : tally.events_to_drop)
    result.report.replaced.push_back({"drop_events", redaction_->policy().without_listed(type), count});
  const auto note = [&](std::uint64_t count, std::string_view what) {
    if (count > 0) result.uninspected.push_back(fmt::format("{} {}", count, what));
  };
  note(tally.undeclared_events, "event(s) of undeclared types");
  note(tally.spare_bytes, "spare byte(s) after the fields of records");
  note(tally.stray_records, "checkpoint or metadata record(s) that nothing refers to");
  return result;
}

}  // namespace jfr::filters
