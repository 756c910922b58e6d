#include "apps/ticket/bundle_audit.hpp"

#include "filters/logs/file_names.hpp"
#include "filters/logs/text_files.hpp"
#include "filters/redaction/seal_check.hpp"
#include "libjfr/io/recording_names.hpp"

namespace jfr::app {
namespace {

using filters::Audit;

Audit::Result audit_names(const Manifest& manifest, const filters::CompiledPolicy& policy,
                          const filters::Knowledge& knowledge) {
  filters::FileNames names(policy, knowledge);
  const auto count = std::ranges::count_if(
      manifest.listed, [&](const std::string& name) { return name != summary_name && !names.is_redacted(name); });
  Audit::Result result;
  if (count > 0) result.report.replaced.push_back({"file-name", "names of files", static_cast<std::uint64_t>(count)});
  return result;
}

// A seal covers no text, but a summary has only its own words, numbers, and sealed names of files and types.
Audit::Result audit_sealed_summary(const filters::TextSource& source, const Manifest& manifest,
                                   const filters::CompiledPolicy& policy) {
  const auto in_word = [](char c) { return !filters::is_space(c); };
  std::set<std::string> known = manifest.listed;
  const std::string own = summary_text({{.events = Summary{}}}, "sealed");
  filters::for_each_run(own, in_word, [&](filters::Span word) { known.emplace(word.of(own)); });
  const filters::SealCheck seal(policy);
  std::uint64_t faults = 0;
  filters::TextReader reader(source);
  while (const auto block = reader.next(filters::usual_block_size)) {
    filters::for_each_run(block->text, in_word, [&](filters::Span span) {
      const std::string_view word = span.of(block->text);
      const bool is_number =
          filters::all_are(word, [](char c) { return filters::is_digit(c) || filters::is_one_of(c, ".:-="); });
      const bool is_type = policy.seal.is_known_type(word) || seal.allows(word, filters::Content::class_name, {});
      faults += is_number || is_type || known.contains(std::string(word)) ? 0 : 1;
    });
  }
  Audit::Result result;
  if (faults > 0) result.report.replaced.push_back({"sealed", "text", faults});
  if (reader.skipped_any()) result.uninspected.emplace_back("parts of the input that were not read");
  return result;
}

}  // namespace

BundleAudit::BundleAudit(const Manifest& manifest, const filters::Redactor& redactor, std::size_t threads)
    : unchecked(manifest.members.others) {
  const filters::CompiledPolicy& policy = redactor.policy();
  const filters::Knowledge nothing(policy, {});
  std::vector<filters::TextSource> sources;
  for (const auto& [place, source] : manifest.members.files) {
    if (is_recording_name(place.filename().string()))
      has_recordings = true;
    else if (place == checksums_name)
      texts.push_back({source.name, audit_names(manifest, policy, nothing)});
    else if (!manifest.listed.contains(place) ||
             filters::TextReader(source).content() != filters::TextReader::Content::text)
      unchecked.push_back(source.name);
    else if (!redactor.seals())
      sources.push_back(source);
    else if (place == summary_name)
      texts.push_back({source.name, audit_sealed_summary(source, manifest, policy)});
    else
      texts.push_back({source.name, {.uninspected = {"text, which a seal does not cover"}}});
  }
  filters::TextFiles files(policy, sources, {.threads = threads});
  auto source = sources.begin();
  for (auto& [report, skipped_any] :
       files.rewrite(nothing, [](std::size_t /*index*/) { return discarding_output(); })) {
    Text& text = texts.emplace_back(Text{source++->name, {std::move(report)}});
    if (skipped_any) text.result.uninspected.emplace_back("parts of the input that were not read");
  }
}

}  // namespace jfr::app
