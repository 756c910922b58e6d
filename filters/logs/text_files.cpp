#include "filters/logs/text_files.hpp"

#include <fmt/core.h>

#include "libjfr/pipeline/parallel_for.hpp"

namespace jfr::filters {
namespace {

// On the plain path, that is every message. `known` and `earlier` are as for a RecordSieve.
template <class Visit>
void for_each_wanted(const TextBlock& block, const CompiledPolicy& policy, const Sieve* known, const Verdicts* earlier,
                     const Visit& visit) {
  std::optional<RecordSieve> records;
  if (policy.sifts) records.emplace(policy.text.sieve, known, earlier, as_bytes(block.text));
  for (const Message& message : block.messages) {
    if (!records || records->passes_record(as_bytes(message.span.of(block.text))) ||
        !MessageRedactor::can_be_sifted(block.text, message))
      visit(message);
  }
}

// Whether a value took all that it could of a message, and so may go on in the next.
bool lost_its_end(std::string_view original, std::string_view redacted) {
  const auto last_line = [](std::string_view text) {
    text = trimmed(text, {0, text.size()}).of(text);
    return text.substr(text.rfind('\n') + 1);
  };
  const std::string_view end = last_line(original);
  return !last_line(redacted).ends_with(end.substr(end.size() - std::min<std::size_t>(end.size(), 4)));
}

// What a field rule took from a recording is not sought elsewhere, but the user is told where it remains.
MessageCounts redacted_fields_in(std::string_view text, const Knowledge& knowledge) {
  constexpr std::size_t shortest = 6;
  std::vector<LiteralSet::Match> matches;
  if (!knowledge.redacted_fields.empty()) knowledge.redacted_fields.find(text, matches);
  MessageCounts counts;
  for (const LiteralSet::Match& match : matches)
    if (match.end - match.begin >= shortest) ++counts[{static_cast<RuleIndex>(match.tag), Message::Kind::text}];
  return counts;
}

std::vector<RedactionReport::Row> rows_of(const MessageCounts& counts, const RuleSet& rules) {
  std::map<std::pair<std::string, std::string>, std::uint64_t> named;
  for (const auto& [key, count] : counts)
    named[{key.first == raw_memory ? "raw-memory" : rules.rules[key.first].id, place_of(key.second)}] += count;
  std::vector<RedactionReport::Row> rows;
  rows.reserve(named.size());
  for (const auto& [key, count] : named) rows.push_back({key.first, key.second, count});
  return rows;
}

}  // namespace

TextFiles::TextFiles(const CompiledPolicy& policy, std::vector<TextSource> sources, Options options)
    : policy_(policy), sources_(std::move(sources)), options_(options), sizes_(sources_.size(), UINT64_MAX) {}

void TextFiles::for_each_step(const std::function<std::function<void()>(const Step&)>& process) {
  std::size_t file = 0;
  std::optional<TextReader> reader;
  parallel_in_order(options_.threads, [&]() -> OrderedWork {
    if (file == sources_.size()) return nullptr;
    const std::string& name = sources_[file].name;
    if (!reader) reader.emplace(sources_[file], sizes_[file]);
    Step step{file, reader->next(options_.block_size), reader->encoding(), reader->skipped_any()};
    if (!step.block) {
      if (sizes_[file] != UINT64_MAX && sizes_[file] != reader->position())
        throw Error(name + ": the file shrank while it was read; try again with a copy");
      sizes_[file++] = reader->position();
      reader.reset();
    }
    return [&process, &name, step = std::move(step)] {
      if (step.block && has_unreadable_part(step.block->text)) {
        throw Error(
            fmt::format("{}: after line {} it has binary data or text in another encoding, which cannot be "
                        "inspected; leave the file out",
                        name, step.block->first_line - 1));
      }
      return process(step);
    };
  });
}

void TextFiles::learn(Notes& notes) {
  const PlaceIndex place = policy_.places.of("text files");
  for_each_step([&](const Step& step) -> std::function<void()> {
    const auto candidates = std::make_shared<Candidates>();
    if (step.block && !policy_.text.detectors.empty()) {
      const std::shared_ptr<TextRedactor> texts = policy_.borrow_reader();
      texts->begin_round();
      MessageRedactor messages(*texts);
      const std::string_view text = step.block->text;
      std::unique_ptr<Verdicts> verdicts = policy_.sifts ? verdicts_->begin(text.size()) : nullptr;
      for_each_wanted(*step.block, policy_, nullptr, nullptr, [&](const Message& message) {
        if (!messages.learn(text, message, place, *candidates) && verdicts)
          verdicts->leave_open(message.span.begin, message.span.size());
      });
      verdicts_->keep(text, std::move(verdicts));
    }
    return [&notes, candidates] { notes.candidates.add(*candidates); };
  });
}

std::optional<Buffer> TextFiles::redact(const Step& step, TextRedactor& texts, const Knowledge& knowledge,
                                        MessageCounts& counts) const {
  if (!step.block || policy_.text.empty()) return {};
  const TextBlock& block = *step.block;
  const std::string& name = sources_[step.file].name;
  MessageRedactor messages(texts);
  Buffer out;
  std::size_t copied = 0;
  for_each_wanted(block, policy_, knowledge.sieve.get(), verdicts_->find(block.text), [&](const Message& message) {
    const std::optional<std::string> redacted = messages.redact(block.text, message, counts);
    if (!redacted) return;
    if (message.left_open && lost_its_end(message.span.of(block.text), *redacted)) {
      throw Error(
          fmt::format("{}:{}: a secret in quotes or armour does not end within 1 MiB; close it, or leave the "
                      "file out",
                      name, block.first_line + std::ranges::count(block.text.substr(0, message.span.begin), '\n')));
    }
    if (copied == 0) out.reserve(block.text.size() + block.text.size() / 8);
    out.append(Span{copied, message.span.begin}.of(block.text));
    out.append(*redacted);
    copied = message.span.end;
  });
  if (copied > 0) out.append(block.text.substr(copied));
  if (knowledge.verifier.finds_value_in(copied > 0 ? out.bytes() : as_bytes(block.text))) {
    throw Error(
        fmt::format("{}: a value that was to go everywhere is still there after redaction, below line {}; "
                    "leave the file out",
                    name, block.first_line - 1));
  }
  return copied > 0 ? std::optional(std::move(out)) : std::nullopt;
}

std::vector<TextFiles::Outcome> TextFiles::rewrite(
    const Knowledge& knowledge, const std::function<std::unique_ptr<Output>(std::size_t index)>& open) {
  ObjectPool<TextTools> tools([&] { return std::make_unique<TextTools>(policy_, knowledge); });
  std::vector<Outcome> outcomes;
  std::unique_ptr<Output> output;
  MessageCounts all_replaced;
  MessageCounts all_remaining;
  for_each_step([&](const Step& step) -> std::function<void()> {
    if (!step.block) {
      return [&, step] {
        (output ? std::move(output) : open(step.file))->commit();
        outcomes.push_back({{.replaced = rows_of(std::exchange(all_replaced, {}), policy_.rules),
                             .remaining = rows_of(std::exchange(all_remaining, {}), policy_.rules)},
                            step.skipped_any});
      };
    }
    MessageCounts counts;
    std::shared_ptr<const void> owner = step.block->owner;
    std::string_view text = step.block->text;
    if (std::optional<Buffer> redacted = redact(step, tools.borrow()->texts, knowledge, counts)) {
      text = redacted->text();
      owner = std::make_shared<Buffer>(std::move(*redacted));
    }
    const MessageCounts remaining = redacted_fields_in(text, knowledge);
    if (step.encoding != Encoding::bytes) {
      const auto units = std::make_shared<std::string>(to_utf16(text, step.encoding));
      text = *units;
      owner = units;
    }
    return [&, file = step.file, counts, remaining, owner, text] {
      if (!output) output = open(file);
      output->write(as_bytes(text));
      for (const auto& [key, count] : counts) all_replaced[key] += count;
      for (const auto& [key, count] : remaining) all_remaining[key] += count;
    };
  });
  return outcomes;
}

}  // namespace jfr::filters
