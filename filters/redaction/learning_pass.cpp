#include "filters/redaction/learning_pass.hpp"

#include "filters/redaction/redaction.hpp"
#include "libjfr/pipeline/slices.hpp"
#include "libjfr/reading/walk.hpp"

namespace jfr::filters {
namespace {

// What one slice, or one chunk's constants, teach.
struct SliceNotes {
  Candidates candidates;
  Candidates redacted_fields;
  std::vector<std::pair<std::uint64_t, Bytes>> code;  // With a hash of each name.
};

// Which records of a type can teach anything.
enum class Wanted : std::uint8_t { never, if_it_passes, always };

// Takes notes on one thread.
class Reader {
 public:
  Reader(const CompiledPolicy& policy, const Chunk& chunk, const TextLayout& layout, const BoundRules& field_rules,
         Verdicts* verdicts)
      : policy_(policy),
        chunk_(chunk),
        layout_(layout),
        field_rules_(field_rules),
        texts_(policy.borrow_reader()),
        verdicts_(verdicts) {
    if (policy.sifts) sieve_.emplace(policy.text.sieve, nullptr, nullptr, chunk.bytes());
    texts_->begin_round();
  }

  // In file order.
  void read_event(const Type& type, Bytes payload, Wanted wanted) {
    if (!sieve_) return read(type, payload, nullptr);
    if (sieve_->passes_record(payload) || wanted == Wanted::always) read(type, payload, &*sieve_);
  }

  [[gnu::noinline]] void read(const Type& type, Bytes bytes, const RecordSieve* sieve) {
    layout_.for_each_text(type, bytes, [&](const StoredText& stored) {
      const Bytes content = stored.string.content;
      const bool passes = !stored.in_pool() && (sieve == nullptr || sieve->passes(content));
      bool settled = !passes;
      if (stored.is_code()) {
        if (!type.is_event && &type != layout_.symbols()) note_code(content);
      } else if (stored.slot.particular || passes) {
        const bool is_pair = stored.slot.content < Content::class_name;
        const TextContext context =
            context_of(stored, is_pair ? stored.sibling_value(chunk_).text(scratch_) : "", *texts_);
        const std::string_view text = stored.text(chunk_, scratch_);
        // The sieve for known values reads the stored bytes, and a writer may have padded those of UTF-16.
        settled = texts_->learn(text, context, stored.slot.place, notes_.candidates) &&
                  (text.data() == as_text(content).data() || !contains(as_text(content), '\0'));
      }
      if (!settled && !stored.in_pool() && sieve != nullptr && verdicts_ != nullptr)
        verdicts_->leave_open(content.data() - chunk_.bytes().data(), content.size());
    });
    for (const BoundRule& rule : field_rules_[type.index]) watch(rule, Value(chunk_, type, bytes));
  }

  // Only a symbol that names code may excuse a secret in it. A class loader's name, for one, may not.
  void read_code_symbols(const Type& type) {
    CodeSymbols visitor{*this};
    if (std::ranges::none_of(type.fields, [&](const Field& field) { return layout_.names_code(field); })) return;
    seen_symbols_.resize(chunk_.constant_count());
    for (const Constant& constant : chunk_.constants(type)) walk(type, constant.value(), visitor);
  }

  void note_code(Bytes name) {
    if (!name.empty()) notes_.code.emplace_back(TextHash{}(as_text(name)), name);
  }

  SliceNotes& notes() { return notes_; }

 private:
  // A visitor for walk().
  struct CodeSymbols {
    void key(const Field& field, std::uint64_t key) const {
      if (field.type != reader.layout_.symbols()) return;
      const Constant* symbol = reader.chunk_.find_constant(*field.type, key);
      if (symbol == nullptr || reader.seen_symbols_[symbol->id] || !reader.layout_.names_code(field)) return;
      reader.seen_symbols_[symbol->id] = true;
      const Bytes name = Cursor(symbol->value()).string().content;
      if (!is_library_path(as_text(name))) reader.note_code(name);
    }

    Reader& reader;
  };

  void watch(const BoundRule& rule, const Value& row) {
    rule.path.for_each_stored(row, path_scratch_, [&](const Value& selected) {
      for_each_leaf(selected, rule.field, [&](const Value& value, const Field* /*field*/) {
        const std::string_view text = value.text(scratch_);
        policy_.text.reserved.find(text, reserved_);
        if (!text.empty() && reserved_.empty() && !policy_.text.reserved.in_fixed_text(text, {0, text.size()}))
          notes_.redacted_fields.add(text, {.rule = rule.rule});
      });
    });
  }

  const CompiledPolicy& policy_;
  const Chunk& chunk_;
  const TextLayout& layout_;
  const BoundRules& field_rules_;
  std::shared_ptr<TextRedactor> texts_;
  Verdicts* verdicts_;  // May be null.
  std::optional<RecordSieve> sieve_;
  std::vector<Span> reserved_;
  std::string scratch_;
  std::vector<bool> seen_symbols_;  // By constant id.
  jfrpath::Scratch path_scratch_;
  SliceNotes notes_;
};

std::size_t end_of_text(std::string_view all, std::size_t end, std::size_t most_units, StringEncoding encoding) {
  const auto is_text = [](char c) { return static_cast<unsigned char>(c) >= ' ' || is_one_of(c, "\t\n\r"); };
  for (std::size_t units = 0; end < all.size() && units < most_units; ++units) {
    const std::size_t last = encoding == StringEncoding::utf16 ? skip(all.substr(0, end + 2), end, is_non_ascii) : end;
    if (last >= all.size() || (last == end && !is_text(all[end]))) break;
    end = last + 1;
  }
  return end;
}

// Without their types, strings are known by a tag and a length, and each may be the name of the next. A stretch of
// text that is not framed so, having lost its start, is read by itself.
void read_lost_bytes(Bytes bytes, TextRedactor& texts, PlaceIndex place, Candidates& candidates) {
  const std::string_view all = as_text(bytes);
  std::string scratch;
  NameVerdict name;
  for (std::size_t at = 0; at < bytes.size();) {
    const auto encoding = static_cast<StringEncoding>(bytes[at]);
    const std::size_t size_end = skip(all.substr(0, at + 4), at + 1, is_non_ascii) + 1;
    const bool has_tag =
        encoding >= StringEncoding::utf8 && encoding <= StringEncoding::latin1 && size_end < bytes.size();
    std::size_t size = 0;
    for (std::size_t next = size_end; has_tag && --next > at;) size = size << 7 | (bytes[next] & 0x7f);
    const std::size_t begin = has_tag ? size_end : at;
    const std::size_t end = end_of_text(all, begin, has_tag ? size : all.size(), encoding);
    if (end - begin >= 2) {
      Buffer padded;
      padded.append(bytes.subspan(begin, end - begin));
      const std::string_view text =
          StoredString{has_tag ? encoding : StringEncoding::utf8, padded.bytes()}.text(scratch);
      texts.learn(text, has_tag ? TextContext::of(Reading::text, name) : TextContext{}, place, candidates);
      name = has_tag && all_are(text, is_name_char) ? texts.judge_name(text) : NameVerdict{};
    } else {
      name = {};
    }
    at = end - begin >= 2 ? end : at + 1;
  }
}

class LearningPass : public Pass {
 public:
  LearningPass(std::shared_ptr<Redaction> redaction, std::function<void(Notes)> take_notes)
      : redaction_(std::move(redaction)), policy_(redaction_->policy()), take_notes_(std::move(take_notes)) {}

  std::unique_ptr<ChunkTask> start(const Chunk& chunk) override {
    for (const auto& filter : redaction_->drop_filters()) {
      EventSelector unused(chunk);
      filter->restrict(chunk, unused);
    }
    return std::make_unique<Task>(*this, chunk);
  }

  void lost(Bytes bytes) override {
    const std::shared_ptr<TextRedactor> texts = policy_.borrow_reader();
    texts->begin_round();
    read_lost_bytes(bytes, *texts, policy_.places.of("lost bytes"), from_lost_bytes_);
  }

  void end() override {
    notes_.candidates.add(from_lost_bytes_);
    for (const auto& filter : redaction_->drop_filters()) filter->check();
    redaction_->field_rules().check();
    if (take_notes_) return take_notes_(std::exchange(notes_, {}));
    redaction_->know(std::make_shared<Knowledge>(policy_, std::exchange(notes_, {})));
  }

 private:
  class Task : public ChunkTask {
   public:
    Task(LearningPass& pass, const Chunk& chunk)
        : pass_(pass),
          chunk_(chunk),
          facts_(pass.policy_.facts(chunk.metadata())),
          field_rules_(pass.redaction_->field_rules().bind(chunk)) {
      const bool reads_text = !pass.policy_.text.detectors.empty();
      for (const Type& type : chunk.metadata().types()) {
        const bool has_texts = reads_text && facts_->layout.has_texts(type);
        const bool always =
            !(*field_rules_)[type.index].empty() || (has_texts && !facts_->layout.has_only_plain_text(type));
        wanted_.push_back(always ? Wanted::always : has_texts ? Wanted::if_it_passes : Wanted::never);
      }
      if (reads_text && pass.policy_.sifts) verdicts_ = pass.redaction_->verdicts().begin(chunk.bytes().size());
    }

    SliceSize slice_size() const override { return coarse_slices(chunk_); }

    Delivery process(Bytes records) override {
      Reader reader = open();
      const Metadata& metadata = chunk_.metadata();
      for (const Record& record : Records(records)) {
        const Type* type = metadata.event_type(record.type_id);
        if (type != nullptr && wanted_[type->index] != Wanted::never)
          reader.read_event(*type, record.payload(), wanted_[type->index]);
      }
      return deliver(std::move(reader.notes()));
    }

    Delivery finish() override {
      Reader reader = open();
      for (const Type& type : chunk_.metadata().types()) {
        reader.read_code_symbols(type);
        if (wanted_[type.index] == Wanted::never) continue;
        for (const Constant& constant : chunk_.constants(type)) reader.read(type, constant.value(), nullptr);
      }
      reader.notes().candidates.add(facts_->candidates);
      reader.note_code(as_bytes(facts_->code));
      pass_.redaction_->verdicts().keep(Redaction::identity_of(chunk_), std::move(verdicts_));
      return deliver(std::move(reader.notes()));
    }

   private:
    Reader open() const { return {pass_.policy_, chunk_, facts_->layout, *field_rules_, verdicts_.get()}; }

    Delivery deliver(SliceNotes notes) {
      const std::size_t memory = notes.candidates.memory() + notes.redacted_fields.memory();
      return {[this, notes = std::move(notes)] { pass_.add(notes); }, memory};
    }

    LearningPass& pass_;
    const Chunk& chunk_;
    std::shared_ptr<const MetadataFacts> facts_;
    std::shared_ptr<const BoundRules> field_rules_;
    std::vector<Wanted> wanted_;  // By type index.
    std::unique_ptr<Verdicts> verdicts_;
  };

  void add(const SliceNotes& notes) {
    notes_.candidates.add(notes.candidates);
    notes_.redacted_fields.add(notes.redacted_fields);
    for (const auto& [hash, name] : notes.code) notes_.add_code(as_text(name), hash);
  }

  std::shared_ptr<Redaction> redaction_;
  const CompiledPolicy& policy_;
  std::function<void(Notes)> take_notes_;
  Notes notes_;
  Candidates from_lost_bytes_;  // Apart, because lost() runs beside the deliveries.
};

}  // namespace

std::shared_ptr<Pass> learning_pass(std::shared_ptr<Redaction> redaction, std::function<void(Notes)> take_notes) {
  return std::make_shared<LearningPass>(std::move(redaction), std::move(take_notes));
}

}  // namespace jfr::filters
