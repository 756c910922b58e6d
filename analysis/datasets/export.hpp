#pragma once

// Events as JSON lines, CSV or Parquet, from one recording or from many.

#include <atomic>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

#include "analysis/datasets/schema.hpp"
#include "libjfr/writing/rewrite_pass.hpp"

namespace jfr::datasets {

// One file or stream, or else a folder with a table for each event type.
struct Destination {
  OutputOpener open_file;
  bool is_terminal = false;

  std::filesystem::path folder;
  std::string extension;  // Of text files in it, with that of their compression.
  OutputOptions options;
};

// A recording on its way into an export.
struct Recording {
  std::string name;
  std::uint64_t size = 0;  // As stored; 0 if that is not known.
  bool is_alone = true;    // Then its pass commits the export.
  std::shared_ptr<std::atomic<std::uint64_t>> undeclared_events = std::make_shared<std::atomic<std::uint64_t>>();
};

class Export : public std::enable_shared_from_this<Export> {
 public:
  // Except for JSON lines, the schema must be complete before the first pass begins.
  static std::shared_ptr<Export> make(std::shared_ptr<Schema> schema, Destination destination);

  virtual ~Export() = default;

  // Rows are written in the order of the passes' deliveries. A pass keeps its export alive.
  virtual std::shared_ptr<Pass> pass(const Treatment& treatment, const Recording& recording) = 0;
  // Opens the destination, unless it is open. The first pass does so too, and would get the blame for a failure.
  virtual void open() { check(); }
  // Without it, no file appears.
  virtual void commit() = 0;

  // Throws what has gone wrong with the destination, for which no recording is to blame.
  void check() const;
  // Once all is done, for the user.
  std::vector<std::string> warnings() const;

 protected:
  Export(std::shared_ptr<Schema> schema, Destination destination);

  // From any thread.
  void note_fields(const Metadata& metadata, const EventSelector& selector);

  template <class Write>
  void to_destination(Write write) {
    check();
    try {
      write();
    } catch (const Error&) {
      const std::lock_guard lock(mutex_);
      failure_ = std::current_exception();
      throw;
    }
  }

  std::shared_ptr<Schema> schema_;
  const Options& options_;
  Destination destination_;
  bool has_rows_ = false;

 private:
  mutable std::mutex mutex_;
  std::vector<const jfrpath::Expression*> missing_fields_;
  std::exception_ptr failure_;
};

std::shared_ptr<Export> text_export(std::shared_ptr<Schema> schema, Destination destination);
std::shared_ptr<Export> parquet_export(std::shared_ptr<Schema> schema, Destination destination);

// One thread's means to turn the values of one chunk into cells.
class CellMaker {
 public:
  CellMaker(JsonChunk& json, std::string_view recording)
      : plain_(json.options.shape == JsonShape::plain), writer_(json) {
    scratch.recording = recording;
  }

  // A scalar, valid until the next call. A class is its name, and any other struct or array its JSON.
  Datum cell(const Datum& value) {
    if (value.kind() == Datum::Kind::stored && plain_ && value.stored().kind() < Value::Kind::structure)
      return Datum::of(value.stored(), Unit::none, scratch.arena);
    return value.is_scalar() ? value : other_cell(value);
  }
  void put_json(Buffer& out, const Datum& value);
  JsonWriter& writer() { return writer_; }

  jfrpath::Scratch scratch;

 private:
  Datum other_cell(const Datum& value);

  bool plain_;
  JsonWriter writer_;
  Buffer text_;
};

}  // namespace jfr::datasets
