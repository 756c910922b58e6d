#include "libjfr/pipeline/stages.hpp"

#include "libjfr/io/input.hpp"
#include "libjfr/io/mapping.hpp"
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

std::optional<RawChunk> next_chunk(Reading& reading) {
  std::optional<RawChunk> raw = reading.source->next();
  if (!raw || raw->header.major != 0 || reading.job.passes.size() == 1) return raw;
  auto& kept = reading.translations->by_chunk;
  if (reading.legacy_chunks == kept.size()) kept.emplace_back();
  raw->translation = &kept[reading.legacy_chunks++];
  return raw;
}

void limit_translations(const Unit& unit, std::shared_ptr<const Buffer>& kept, bool is_new) {
  constexpr std::size_t most_bytes = 48 << 20;
  Reading& reading = *unit.reading;
  const bool last_pass = reading.pass_index + 1 == reading.job.passes.size();
  const std::size_t translated = is_new ? reading.translations->bytes += unit.chunk->bytes().size() : 0;
  if (last_pass || translated > most_bytes) kept.reset();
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
      std::optional<RawChunk> raw = next_chunk(reading);
      while (raw && asks && !reading.job.admits(*raw)) raw = next_chunk(reading);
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
    std::shared_ptr<const Buffer>* kept = unit.raw->translation;
    const bool is_new = kept != nullptr && !*kept;
    unit.chunk = std::make_shared<Chunk>(std::move(*unit.raw));
    if (kept != nullptr) limit_translations(unit, *kept, is_new);
    if (unit.chunk->is_separator() && !pass.reads_separators()) return;
    unit.chunk = pass.prepare(unit.chunk);
    if (!unit.chunk) return;
    unit.slicer.emplace(*unit.chunk);
    unit.task = pass.start(*unit.chunk);
  });
}

void process_stage(Piece& piece) {
  Unit& unit = *piece.unit;
  if (piece.closing) piece.error = unit.error;
  if (!unit.active()) return;
  piece.error =
      attempt(&unit, [&] { piece.delivery = piece.closing ? unit.task->finish() : unit.task->process(piece.records); });
  if (unit.large()) piece.delivery.bytes += piece.records.size();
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
  if (unit.large() && !piece.closing) release_pages(piece.records);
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
    next->translations = reading.translations;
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
