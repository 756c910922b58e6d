// Slices become batches of columns in parallel. In order, those are appended to their tables, and a full row group's
// columns are encoded in parallel again.

#include <absl/strings/ascii.h>

#include "analysis/datasets/shredder.hpp"
#include "analysis/datasets/table_folder.hpp"
#include "analysis/tables/parquet/writer.hpp"
#include "libjfr/model/scalars.hpp"
#include "libjfr/writing/event_pass.hpp"

namespace jfr::datasets {
namespace {

using tables::Batch;

// Of all tables together.
constexpr std::size_t most_waiting_bytes = 48 << 20;

// A row of the table of recordings.
struct Description {
  static tables::Column schema() {
    using enum ColumnType;
    return {"recordings",
            structure,
            {{"recording", text},
             {"jvmName", text},
             {"jvmVersion", text},
             {"start", timestamp},
             {"duration", integer},
             {"size", integer},
             {"events", integer}}};
  }

  void add_chunk(const Chunk& chunk) {
    start = std::min(start.value_or(INT64_MAX), chunk.header().start_nanos);
    if (__builtin_add_overflow(duration, chunk.header().duration_nanos, &duration)) duration = INT64_MAX;
    size += std::ssize(chunk.bytes());
  }

  void add_jvm(const Value& event) {
    std::string scratch;
    for (const auto& [text, field] : {std::pair{&jvm_name, "jvmName"}, {&jvm_version, "jvmVersion"}}) {
      if (const Value value = event.get(field); !*text && value.kind() == Value::Kind::string)
        *text = value.text(scratch);
    }
  }

  Batch row() const {
    Batch batch(schema().members.size());
    batch.rows = 1;
    auto leaf = batch.leaves.begin();
    for (const auto& text : {std::optional(name), jvm_name, jvm_version}) {
      text ? leaf->add(leaf->keep_text(*text), {1, 0}) : leaf->add(0, {});
      ++leaf;
    }
    start ? leaf->add(split_micros(*start).first, {1, 0}) : leaf->add(0, {});
    for (const std::int64_t number : {duration, size, events}) (++leaf)->add(number, {1, 0});
    return batch;
  }

  std::string name;
  std::optional<std::string> jvm_name;
  std::optional<std::string> jvm_version;
  std::optional<std::int64_t> start;
  std::int64_t duration = 0;
  std::int64_t size = 0;
  std::int64_t events = 0;
};

class ParquetExport : public Export {
 public:
  ParquetExport(std::shared_ptr<Schema> schema, Destination destination)
      : Export(std::move(schema), std::move(destination)),
        stacks_(writer(stacks_schema(), "stacks")),
        recordings_(writer(Description::schema(), "recordings")) {}

  std::shared_ptr<Pass> pass(const Treatment& treatment, const Recording& recording) override {
    return std::make_shared<RowsPass>(*this, treatment, recording);
  }

  void commit() override {
    check();
    // What can take long or fail comes first, while no file has a name. Thousands of tables cannot all be open.
    constexpr std::size_t most_open = 512;
    for (auto& [name, table] : tables_) {
      if (tables_.size() <= most_open) table.flush();
    }
    stacks_.flush();
    for (auto& [name, table] : tables_) table.commit();
    stacks_.commit();
    recordings_.commit();
    folder_.commit();
  }

 private:
  class RowsPass : public EventPass {
   public:
    RowsPass(ParquetExport& whole, const Treatment& treatment, const Recording& recording)
        : EventPass(treatment),
          whole(whole.shared_from_this(), &whole),
          recording(recording),
          description{valid_utf8(recording.name)} {}

    std::shared_ptr<ParquetExport> whole;
    Recording recording;
    Description description;

   private:
    std::unique_ptr<ChunkTask> read(const Chunk& chunk, EventSelector selector) override {
      whole->note_fields(chunk.metadata(), selector);
      return std::make_unique<Task>(*this, chunk, std::move(selector));
    }

    void conclude() override {
      if (recording.size > 0) description.size = static_cast<std::int64_t>(recording.size);
      whole->append(whole->recordings_, description.row());
      if (recording.is_alone) whole->commit();
    }
  };

  class Task : public ChunkTask {
   public:
    Task(RowsPass& pass, const Chunk& chunk, EventSelector selector)
        : pass_(pass),
          whole_(*pass.whole),
          chunk_(chunk),
          selector_(std::move(selector)),
          layouts_(whole_.schema_->layouts(chunk.metadata())),
          json_(whole_.schema_->json(), chunk),
          stacks_(chunk, whole_.options_.json.stack_depth),
          jvm_type_(chunk.metadata().find_type("jdk.JVMInformation")) {}

    SliceSize slice_size() const override { return {512 << 10, 1 << 20}; }

    Delivery process(Bytes records) override {
      CellMaker maker(json_, pass_.description.name);
      std::vector<std::unique_ptr<Shredder>> shredders(layouts_->size());
      Value jvm;
      for (const Record& record : Records(records)) {
        const Type* type = chunk_.metadata().event_type(record.type_id);
        if (type == nullptr) {
          if (record.is_event()) ++*pass_.recording.undeclared_events;
          continue;
        }
        if (type == jvm_type_) jvm = Value(chunk_, *type, record.payload());
        if (!selector_.keeps(*type, record)) continue;
        std::unique_ptr<Shredder>& shredder = shredders[type->index];
        if (!shredder) shredder = std::make_unique<Shredder>(Schema::layout(*layouts_, *type), maker, stacks_);
        shredder->add(Value(chunk_, *type, record.payload()));
      }
      Batches batches;
      std::size_t bytes = 0;
      for (const Type& type : chunk_.metadata().types()) {
        if (!shredders[type.index]) continue;
        bytes += batches.emplace_back(&type, std::move(*shredders[type.index]).finish(pass_.description.name))
                     .second.bytes();
      }
      return {[this, jvm, batches = std::move(batches)] { deliver(batches, jvm); }, bytes};
    }

    Delivery finish() override {
      return {[this] {
        stacks_.write_new(whole_.written_stacks_, [&](const Batch& rows) { whole_.append(whole_.stacks_, rows); });
        pass_.description.add_chunk(chunk_);
      }};
    }

   private:
    using Batches = std::vector<std::pair<const Type*, Batch>>;

    void deliver(const Batches& batches, const Value& jvm) {
      for (const auto& [type, batch] : batches) {
        whole_.append(whole_.table_for(type->modern_name), batch);
        pass_.description.events += static_cast<std::int64_t>(batch.rows);
      }
      pass_.description.add_jvm(jvm);
    }

    RowsPass& pass_;
    ParquetExport& whole_;
    const Chunk& chunk_;
    EventSelector selector_;
    std::shared_ptr<const Schema::Layouts> layouts_;
    JsonChunk json_;
    ChunkStacks stacks_;
    const Type* jvm_type_;
  };

  tables::ParquetWriter writer(const tables::Column& schema, const std::string& stem) const {
    return {schema, [this, stem](std::size_t number) { return folder_.open(stem, number); }};
  }

  tables::ParquetWriter& table_for(const std::string& type_name) {
    has_rows_ = true;
    if (const auto known = tables_.find(type_name); known != tables_.end()) return known->second;
    // By the whole schema, so that runs which share it agree. Spark takes a name that starts with _ for a hidden one.
    if (stems_.empty()) {
      FileStems stems;
      for (const char* own : {"stacks", "recordings"}) stems.take(own);
      for (const auto& [name, columns] : schema_->tables())
        stems_[name] = stems.take(absl::ascii_isalnum(name[0]) ? name : "x" + name);
    }
    tables::Column schema = schema_->tables().at(type_name);
    schema.members.insert(schema.members.begin(), {"recording", ColumnType::text});
    return tables_.emplace(type_name, writer(schema, stems_.at(type_name))).first->second;
  }

  void append(tables::ParquetWriter& table, const Batch& rows) {
    to_destination([&] {
      waiting_bytes_ -= table.waiting_bytes();
      table.append(rows);
      waiting_bytes_ += table.waiting_bytes();
      while (waiting_bytes_ > most_waiting_bytes) flush_largest();
    });
  }

  void flush_largest() {
    tables::ParquetWriter* largest = stacks_.waiting_bytes() > recordings_.waiting_bytes() ? &stacks_ : &recordings_;
    for (auto& [name, other] : tables_) {
      if (other.waiting_bytes() > largest->waiting_bytes()) largest = &other;
    }
    waiting_bytes_ -= largest->waiting_bytes();
    largest->flush();
  }

  DataSetFolder folder_{destination_.folder, destination_.options};
  std::map<std::string, std::string> stems_;
  std::map<std::string, tables::ParquetWriter> tables_;
  tables::ParquetWriter stacks_;
  tables::ParquetWriter recordings_;
  absl::flat_hash_set<std::int64_t> written_stacks_;
  std::size_t waiting_bytes_ = 0;
};

}  // namespace

std::shared_ptr<Export> parquet_export(std::shared_ptr<Schema> schema, Destination destination) {
  return std::make_shared<ParquetExport>(std::move(schema), std::move(destination));
}

}  // namespace jfr::datasets
