#pragma once

#include "filters/redaction/compiled_policy.hpp"
#include "libjfr/encoding/element_tree.hpp"

namespace jfr::filters {

// On one thread, renames hidden code and, under a seal, replaces every text that is not on the list. Its texts have had
// their secrets masked, so that the map of pseudonyms holds none.
class Sealer {
 public:
  explicit Sealer(const CompiledPolicy& policy)
      : list_(policy.seal), key_(policy.text.key), words_(policy.text.words) {}

  // `owner` is the class of a method or a field, the module of a version, or the name of a property. The result lives
  // until the next call.
  std::string_view seal(std::string_view text, Content content, std::string_view owner);

  // Returns how many strings it changed.
  std::size_t seal_metadata(ElementTree& tree);

 private:
  class MetadataSealer;

  void append(std::string_view text, Content content, std::string_view owner);
  bool hides(std::string_view name);
  void append_text(std::string_view text);
  void append_renamed(std::string_view name);
  void append_words(std::string_view text);
  void append_class(std::string_view name);
  void append_descriptor(std::string_view descriptor);
  void append_library(std::string_view path);
  void append_thread(std::string_view name);
  void append_option(std::string_view option);
  void append_report_line(std::string_view line);
  void append_frame(std::string_view frame);
  void append_mixed(std::string_view text);

  const SealList& list_;
  const PseudonymKey& key_;
  const Lexicon& words_;
  std::string out_;
  TextCache<bool> hidden_;
  TextCache<std::string> sealed_;
};

}  // namespace jfr::filters
