#include "filters/redaction/learning_pass.hpp"

#include <xxhash.h>

#include "filters/redaction/redaction.hpp"
#include "libjfr/pipeline/slices.hpp"
#include "libjfr/reading/walk.hpp"

namespace jfr::filters {
namespace {

// What one slice, or one chunk's constants, teach.
struct Notes {
  Candidates candidates;
  Candidates watched;
  std::vector<bool> suspect_types;
  std::vector<std::pair<std::uint64_t, Bytes>> code;  // With a hash of each name.
};

// Takes notes on one thread.
class Reader {
 public:
  Reader(const CompiledPolicy& policy, const Chunk& chunk, const TextLayout& layout, const BoundRules& field_rules)
      : policy_(policy),
        chunk_(chunk),
        layout_(layout),
        field_rules_(field_rules),
        scanner_(policy.text.detector, Scanner::Goal::values_to_learn),
        sieve_(chunk.bytes()) {
    notes_.suspect_types.resize(chunk.metadata().types().size());
  }

  // In file order.
  void read_event(const Type& type, Bytes payload) {
    const Detector& detector = policy_.text.detector;
    if (!layout_.has_only_plain_text(type) || !field_rules_[type.index].empty() ||
        sieve_.holds_mark(payload, [&](Bytes block, Marks& marks) { detector.mark(block, marks); }))
      return read(type, payload);
    if (!detector.has_shapes() || !outline_of(payload).has_slash) return;
    layout_.for_each_text(type, payload,
                          [&](const StoredText& text) { learn_hosts(text.string.content, text.slot.place); });
  }

  void read(const Type& type, Bytes bytes) {
    if (policy_.text.detector.has_rules())
      layout_.for_each_text(type, bytes, [&](const StoredText& text) { read(type, text); });
    for (const BoundRule& rule : field_rules_[type.index]) watch(rule, Value(chunk_, type, bytes));
  }

  // Returns whether it found anything but shapes, which the second pass looks for anyway.
  bool learn_from(std::string_view text, const TextContext& context, PlaceIndex place) {
    findings_.clear();
    scanner_.scan(text, context, findings_);
    const bool found = std::any_of(findings_.begin(), findings_.end(), [&](const Finding& finding) {
      return !policy_.text.detector.is_host_shape(finding.rule);
    });
    note_findings(text, place);
    return found;
  }

  // Only a symbol that names code may excuse a secret in it. A class loader's name, for one, may not.
  void read_code_symbols(const Type& type) {
    const auto names_code = [&](const Field& field) { return field.type == layout_.symbols() && is_code(type, field); };
    CodeSymbols visitor{*this};
    for (const Field& field : type.fields)
      if (names_code(field)) visitor.fields.push_back(&field);
    if (visitor.fields.empty()) return;
    seen_symbols_.resize(chunk_.constant_count());
    for (const Constant& constant : chunk_.constants(type)) walk(type, constant.value(), visitor);
  }

  void note_code(Bytes name) { notes_.code.emplace_back(XXH3_64bits(name.data(), name.size()), name); }

  Notes take_notes() { return std::move(notes_); }

 private:
  // A visitor for walk().
  struct CodeSymbols {
    void key(const Field& field, std::uint64_t key) const {
      if (std::find(fields.begin(), fields.end(), &field) == fields.end() || !is_stored_as_string(*field.type)) return;
      const Constant* symbol = reader.chunk_.find_constant(*field.type, key);
      if (symbol == nullptr || reader.seen_symbols_[symbol->id]) return;
      reader.seen_symbols_[symbol->id] = true;
      const Bytes name = Cursor(symbol->value()).string().content;
      if (!is_library_path(name)) reader.note_code(name);
    }

    Reader& reader;
    std::vector<const Field*> fields;
  };

  void note_findings(std::string_view text, PlaceIndex place) {
    std::erase_if(findings_, [&](const Finding& finding) {
      return finding.spread == Spread::no || !policy_.rules.rules[finding.rule].everywhere;
    });
    if (findings_.empty()) return;
    policy_.text.reserved.find(text, reserved_);
    for (const Finding& finding : findings_) {
      const auto next = first_ending_after(reserved_, finding.span.begin);
      if (next != reserved_.end() && next->begin < finding.span.end) continue;
      if (policy_.text.reserved.in_fixed_text(text, finding.span)) continue;
      const Subject subject = is_identity(finding.subject) ? finding.subject : Subject::secret;
      notes_.candidates.add(finding.span.of(text), {finding.rule, subject, finding.spread, place});
    }
  }
  void read(const Type& type, const StoredText& stored) {
    if (stored.is_code()) {
      if (!type.is_event && &type != layout_.symbols()) note_code(stored.string.content);
      return;
    }
    if (!stored.slot.particular && stored.in_pool()) return;
    if (stored.slot.particular || scanner_.is_suspicious(stored.string.content)) {
      const TextContext context = stored.context(chunk_, scanner_, scratch_);
      if (learn_from(stored.text(chunk_, scratch_), context, stored.slot.place) || stored.in_pool())
        notes_.suspect_types[type.index] = true;
    } else if (policy_.text.detector.has_shapes()) {
      learn_hosts(stored.string.content, stored.slot.place);
    }
  }

  // From URLs and addresses. Hosts have ASCII names, which every encoding stores alike.
  void learn_hosts(Bytes stored, PlaceIndex place) {
    const Outline outline = outline_of(stored);
    if (!outline.has_slash) return;
    const std::string_view head = Scanner::shape_head(as_text(stored), outline);
    if (head == std::exchange(last_head_, head)) return;
    findings_.clear();
    scanner_.scan_shapes(head, {}, findings_);
    note_findings(head, place);
  }

  void watch(const BoundRule& rule, const Value& row) {
    rule.path.for_each_stored(row, path_scratch_, [&](const Value& selected) {
      for_each_leaf(selected, rule.field, [&](const Value& value, const Field* /*field*/) {
        const std::string_view text = value.text(scratch_);
        policy_.text.reserved.find(text, reserved_);
        if (!text.empty() && reserved_.empty() && !policy_.text.reserved.in_fixed_text(text, {0, text.size()}))
          notes_.watched.add(text, {.rule = rule.rule});
      });
    });
  }

  const CompiledPolicy& policy_;
  const Chunk& chunk_;
  const TextLayout& layout_;
  const BoundRules& field_rules_;
  Scanner scanner_;
  Sieve sieve_;
  Findings findings_;
  std::vector<Span> reserved_;
  std::string scratch_;
  std::string_view last_head_;
  std::vector<bool> seen_symbols_;  // By constant id.
  jfrpath::Scratch path_scratch_;
  Notes notes_;
};

class LearningPass : public Pass {
 public:
  explicit LearningPass(std::shared_ptr<Redaction> redaction) : redaction_(std::move(redaction)) {}

  std::unique_ptr<ChunkTask> start(const Chunk& chunk) override {
    for (const auto& filter : redaction_->drop_filters()) {
      EventSelector unused(chunk);
      filter->restrict(chunk, unused);
    }
    return std::make_unique<Task>(*this, chunk);
  }

  void end() override {
    for (const auto& filter : redaction_->drop_filters()) filter->check();
    redaction_->field_rules().check();
    lessons_.known = KnownValues(std::exchange(candidates_, {}), std::exchange(code_, {}),
                                 redaction_->policy().text.detector.words());
    lessons_.watched = LiteralSet(std::exchange(watched_, {}).literals());
    redaction_->learn(std::move(lessons_));
  }

 private:
  class Task : public ChunkTask {
   public:
    Task(LearningPass& pass, const Chunk& chunk)
        : pass_(pass),
          policy_(pass.redaction_->policy()),
          chunk_(chunk),
          facts_(policy_.facts(chunk.metadata())),
          field_rules_(pass.redaction_->field_rules().bind(chunk)) {
      for (const Type& type : chunk.metadata().types())
        wanted_.push_back(facts_->layout.has_text(type) || !(*field_rules_)[type.index].empty());
    }

    SliceSize slice_size() const override { return coarse_slices(chunk_); }

    Delivery process(Bytes records) override {
      Reader reader(policy_, chunk_, facts_->layout, *field_rules_);
      const Metadata& metadata = chunk_.metadata();
      for (const Record& record : Records(records)) {
        const Type* type = metadata.event_type(record.type_id);
        if (type != nullptr && wanted_[type->index] != 0) reader.read_event(*type, record.payload());
      }
      return deliver(reader.take_notes());
    }

    Delivery finish() override {
      Reader reader(policy_, chunk_, facts_->layout, *field_rules_);
      for (const Type& type : chunk_.metadata().types()) {
        reader.read_code_symbols(type);
        if (wanted_[type.index] == 0) continue;
        for (const Constant& constant : chunk_.constants(type)) reader.read(type, constant.value());
      }
      for (const std::string_view text : facts_->suspects) reader.learn_from(text, {}, policy_.places.of("metadata"));
      reader.note_code(as_bytes(facts_->code));
      return deliver(reader.take_notes());
    }

   private:
    Delivery deliver(Notes notes) {
      const std::size_t memory = notes.candidates.memory() + notes.watched.memory();
      return {[this, notes = std::move(notes)] { pass_.add(chunk_, notes); }, memory};
    }

    LearningPass& pass_;
    const CompiledPolicy& policy_;
    const Chunk& chunk_;
    std::shared_ptr<const MetadataFacts> facts_;
    std::shared_ptr<const BoundRules> field_rules_;
    std::vector<char> wanted_;  // By type index.
  };

  void add(const Chunk& chunk, const Notes& notes) {
    candidates_.add(notes.candidates);
    watched_.add(notes.watched);
    std::vector<bool>& suspects = lessons_.suspect_types[chunk.location().chunk];
    suspects.resize(notes.suspect_types.size());
    for (std::size_t index = 0; index < suspects.size(); ++index)
      if (notes.suspect_types[index]) suspects[index] = true;
    for (const auto& [hash, name] : notes.code)
      if (code_hashes_.insert(hash).second) code_.append(as_text(name)).push_back('\n');
  }

  std::shared_ptr<Redaction> redaction_;
  Candidates candidates_;
  Candidates watched_;
  std::string code_;
  absl::flat_hash_set<std::uint64_t> code_hashes_;
  Lessons lessons_;
};

}  // namespace

std::shared_ptr<Pass> learning_pass(std::shared_ptr<Redaction> redaction) {
  return std::make_shared<LearningPass>(std::move(redaction));
}

}  // namespace jfr::filters
