#pragma once

#include "filters/logs/message_redactor.hpp"
#include "filters/logs/text_reader.hpp"
#include "filters/redaction/redaction.hpp"
#include "libjfr/io/output.hpp"

namespace jfr::filters {

// Redacts text files in two readings, as recordings are, in blocks and on all threads.
class TextFiles {
 public:
  struct Options {
    std::size_t threads = 0;
    std::size_t block_size = usual_block_size;
  };
  struct Outcome {
    RedactionReport report;
    bool skipped_any = false;  // As TextReader's.
  };

  // Keeps a reference to the policy.
  TextFiles(const CompiledPolicy& policy, std::vector<TextSource> sources, Options options);

  // Both throw for a file that cannot be inspected.
  void learn(Notes& notes);
  // Writes the copies one after another, and commits each. An audit may leave out learn(), since nothing is learned
  // from a clean file.
  std::vector<Outcome> rewrite(const Knowledge& knowledge,
                               const std::function<std::unique_ptr<Output>(std::size_t index)>& open);

 private:
  // A file's last step has no block.
  struct Step {
    std::size_t file;
    std::optional<TextBlock> block;
    Encoding encoding;
    bool skipped_any;
  };

  void for_each_step(const std::function<std::function<void()>(const Step&)>& process);
  // Nothing if the block stays as it is.
  std::optional<Buffer> redact(const Step& step, TextRedactor& texts, const Knowledge& knowledge,
                               MessageCounts& counts) const;

  const CompiledPolicy& policy_;
  std::vector<TextSource> sources_;
  Options options_;
  std::vector<std::uint64_t> sizes_;  // What the first reading found.
  std::unique_ptr<VerdictCache> verdicts_ = std::make_unique<VerdictCache>();
};

}  // namespace jfr::filters
