#include "libjfr/pipeline/stages.hpp"

#include "libjfr/io/input.hpp"
#include "libjfr/reading/expansion_limit.hpp"

namespace jfr {
namespace {

template <class Step>
std::exception_ptr attempt(const Unit* unit, Step step) {
  try {
    step();
    return nullptr;
  } catch (const DecodeError& error) {
    if (unit == nullptr || !unit->chunk) return std::current_exception();
    const DamagedRecording located = unit->chunk->locate(error);
    const bool sound = dynamic_cast<const ExpansionLimit*>(&error) != nullptr;
    return sound ? std::make_exception_ptr(Error(located.what())) : std::make_exception_ptr(located);
  } catch (...) {
    return std::current_exception();
  }
}

void fail(Reading& reading, const std::exception_ptr& error) {
  // A file that changed reads as nonsense, and that is not the thing to report.
  const std::exception_ptr cause = reading.source ? attempt(nullptr, [&] { reading.source->check_intact(); }) : nullptr;
  reading.error = cause ? cause : error;
  reading.abandoned = true;
}

}  // namespace

void split_stage(Unit& unit) {
  Reading& reading = *unit.reading;
  if (!reading.abandoned) {
    unit.error = attempt(&unit, [&] {
      if (!reading.source) {
        reading.pass().begin();
        reading.source = reading.job.input->read([&pass = reading.pass()](Bytes bytes) { pass.lost(bytes); });
      }
      const bool asks = reading.job.admits && reading.pass_index + 1 == reading.job.passes.size();
      std::optional<RawChunk> raw = reading.source->next();
      while (raw && asks && !reading.job.admits(*raw)) raw = reading.source->next();
      unit.raw = std::move(raw);
    });
  }
  unit.ends_reading = !unit.raw;
  unit.bytes = unit.raw ? unit.raw->bytes.size() : 0;
}

void index_stage(Unit& unit) {
  if (unit.ends_reading || unit.reading->abandoned) return;
  unit.error = attempt(&unit, [&] {
    Pass& pass = unit.reading->pass();
    unit.chunk = std::make_shared<Chunk>(std::move(*unit.raw));
    if (unit.chunk->is_separator() && !pass.reads_separators()) return;
    unit.chunk = pass.prepare(unit.chunk);
    if (!unit.chunk) return;
    unit.uncut = unit.chunk->body().data();
    unit.task = pass.start(*unit.chunk);
  });
}

void process_stage(Piece& piece) {
  Unit& unit = *piece.unit;
  if (piece.closing) piece.error = unit.error;
  if (!unit.active()) return;
  piece.error =
      attempt(&unit, [&] { piece.delivery = piece.closing ? unit.task->finish() : unit.task->process(piece.records); });
}

void deliver_stage(Piece& piece) {
  Unit& unit = *piece.unit;
  Reading& reading = *unit.reading;
  if (!reading.abandoned && !piece.error) {
    piece.error = attempt(&unit, [&] {
      if (piece.delivery.step) piece.delivery.step();
      if (reading.pass().satisfied()) reading.abandoned = true;
    });
  }
  if (!reading.abandoned && piece.error) fail(reading, piece.error);

  piece.delivery = {};
  if (!piece.closing) return;
  unit.task.reset();
  unit.chunk.reset();
  unit.raw.reset();
}

std::shared_ptr<Reading> end_reading(Reading& reading) {
  if (!reading.error) {
    const auto end = [&] {
      if (reading.source) reading.source->check_intact();
      reading.pass().end();
    };
    if (const auto error = attempt(nullptr, end)) fail(reading, error);
  }
  reading.source.reset();
  Job job = std::move(reading.job);
  if (!reading.error && reading.pass_index + 1 < job.passes.size()) {
    auto next = std::make_shared<Reading>();
    next->job = std::move(job);
    next->pass_index = reading.pass_index + 1;
    return next;
  }
  if (job.on_end) {
    job.on_end(reading.error);
  } else if (reading.error) {
    std::rethrow_exception(reading.error);
  }
  return nullptr;
}

}  // namespace jfr
