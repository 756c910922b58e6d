#include "filters/review/review.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "apps/options/input_warnings.hpp"
#include "apps/options/policy_options.hpp"
#include "apps/options/selection_options.hpp"
#include "apps/ticket/text_hint.hpp"
#include "filters/text/characters.hpp"

namespace jfr::app {
namespace {

using filters::Review;
using Json = nlohmann::ordered_json;

constexpr std::size_t excerpt_size = 80;
constexpr std::size_t most_rests = 12;

// The part around what matters, cut between characters.
std::string excerpt_of(const Review::Row& row) {
  const std::string_view text = row.text;
  const auto boundary = [&](std::size_t at) {
    return filters::skip(text, std::min(at, text.size()), [](char c) { return (c & 0xc0) == 0x80; });
  };
  const std::size_t wanted = row.focus - std::min(row.focus, excerpt_size * 2 / 5);
  const std::size_t begin = boundary(std::min(wanted, text.size() - std::min(text.size(), excerpt_size)));
  const std::size_t end = boundary(begin + excerpt_size);
  return fmt::format("{}{}{}", begin > 0 ? "…" : "", text.substr(begin, end - begin), end < text.size() ? "…" : "");
}

std::string cause_of(const Review::Row& row) {
  if (row.trigger.empty()) return row.rule;
  return fmt::format("{}, {} {}", row.rule, row.is_copy ? "a copy of" : "by", row.trigger);
}

class Page {
 public:
  explicit Page(bool whole_texts) : whole_texts_(whole_texts) {}

  void add(const std::string& line) {
    put_visible(text_, line);
    text_.push_back('\n');
    if (text_.size() >= 1 << 20) flush();
  }

  void add_rows(const std::vector<Review::Row>& rows, const std::vector<Review::Rest>& rests) {
    constexpr std::size_t widest_place = 36;
    std::size_t width = 0;
    for (const Review::Row& row : rows) width = std::max(width, std::min(row.place.size(), widest_place));
    for (const Review::Row& row : rows) {
      std::string line = fmt::format("{:>7}  {:<{}}  {}{}{}", row.count, row.place, width, row.name,
                                     row.name.empty() ? "" : "=", whole_texts_ ? row.text : excerpt_of(row));
      if (row.variants > 1) line += fmt::format("  (and {} like it)", row.variants - 1);
      add(row.rule.empty() ? line : fmt::format("{}{}<- {}", line, row.text.empty() ? "" : "  ", cause_of(row)));
    }
    std::uint64_t elsewhere = 0;
    for (std::size_t index = 0; index < rests.size(); ++index) {
      if (index >= most_rests)
        elsewhere += rests[index].texts;
      else
        add(fmt::format("{:>7}  {:<{}}  {} more text(s)", "", rests[index].place, width, rests[index].texts));
    }
    if (elsewhere > 0)
      add(fmt::format("{:>7}  {} more text(s) in {} other places", "", elsewhere, rests.size() - most_rests));
  }

  void flush() { print(std::exchange(text_, {}).text()); }

 private:
  bool whole_texts_;
  Buffer text_;
};

void print_text(const Review::Result& result, const std::string& name, const std::string& policy, bool all) {
  Page page(all);
  page.add(fmt::format("==> {} <==", name));
  page.add(fmt::format("{} under the policy '{}'{}", result.changes.empty() ? "Nothing would change" : "Would change",
                       policy, result.changes.empty() ? "." : ":"));
  page.add_rows(result.changes, result.other_changes);
  page.add("");
  page.add("Would remain, the most suspicious first:");
  page.add_rows(result.remaining, result.other_remaining);
  page.add("");
  std::vector<std::string> packages;
  for (const auto& [package, classes] : result.packages)
    if (all || packages.size() < most_rests) packages.push_back(fmt::format("{} ({})", package, classes));
  if (packages.size() < result.packages.size())
    packages.push_back(fmt::format("and {} more", result.packages.size() - packages.size()));
  if (!packages.empty()) page.add(fmt::format("Names of classes would remain, in: {}", fmt::join(packages, ", ")));
  if (!all)
    page.add(fmt::format("Left out {} text(s) that are the JDK's own, or replaced whole. --all shows everything.",
                         result.boilerplate));
  page.flush();
}

Json as_json(const Review::Row& row) {
  Json object{{"place", row.place},
              {"name", row.name.empty() ? Json() : Json(row.name)},
              {"text", row.text},
              {"count", row.count}};
  if (row.rule.empty())
    object.update({{"suspicion", row.suspicion}, {"boilerplate", row.is_boilerplate}});
  else
    object.update(
        {{"rule", row.rule}, {"trigger", row.trigger.empty() ? Json() : Json(row.trigger)}, {"copy", row.is_copy}});
  return object;
}

void print_json(const Review::Result& result, const std::string& name, const std::string& policy) {
  Json review{{"input", name},
              {"policy", policy},
              {"changes", Json::array()},
              {"remaining", Json::array()},
              {"packages", Json::object()}};
  for (const Review::Row& row : result.changes) review["changes"].push_back(as_json(row));
  for (const Review::Row& row : result.remaining) review["remaining"].push_back(as_json(row));
  for (const auto& [package, classes] : result.packages) review["packages"][package] = classes;
  print(review.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

class ReviewCommand : public Command {
  void declare(Flags& flags) override {
    flags.add_switch("--all", all_, "Show every distinct text whole, the JDK's own too");
    flags.add_switch("--json", json_, "Print everything, as one line of JSON for each recording");
    policy_.declare(flags);
    selection_.declare(flags);
    batch_.declare(flags);
  }

  int run(const Invocation& invocation) override {
    return pointing_to_bundle(invocation.words, [&] { return review(invocation); });
  }

  int review(const Invocation& invocation) {
    const filters::Redactor& redactor = policy_.redactor();
    return batch_.run(invocation, [&](Batch::Item item) -> Batch::Work {
      Treatment treatment;
      item.output_is_recording = true;  // So that a time window keeps what it keeps in a copy.
      item.output_is_stream = false;
      selection_.add_to(treatment, item);
      const Review review(redactor, treatment, all_ || json_ ? Review::Extent::everything : Review::Extent::abridged);
      return {review.passes(), [=, this] {
                const std::string name = policy_.redactor().without_listed(item.input_name);
                if (json_)
                  print_json(review.result(), name, policy_.policy_name());
                else
                  print_text(review.result(), name, policy_.policy_name(), all_);
                policy_.warn_of_gaps(review.report(), item);
                warn_about(item, treatment.warnings());
              }};
    });
  }

  bool all_ = false;
  bool json_ = false;
  PolicyOptions policy_{true};
  SelectionOptions selection_;
  Batch batch_{Batch::Writes::nothing};
};

const bool registered = register_command<ReviewCommand>({
    .name = "review",
    .position = {Purpose::share, 2},
    .summary = "Show what scrub would change in a recording, and what would remain",
    .usage = {"[OPTION...] IN..."},
    .description =
        "It takes scrub's options for redaction and selection, and writes no file. First come the texts that would "
        "change, as they would then read, each with its rule and the name that triggered it. Then come those that "
        "would "
        "remain, the most suspicious first. Like texts are grouped, and the JDK's own are left out.\n\n"
        "It never shows a value that the policy takes, but it does show one that the policy misses. Put such a value "
        "in a file for --secrets-from, or choose the policy 'sealed'.",
    .examples = {"jfr-tool review app.jfr | less -S", "jfr-tool review --policy strict --last 5m app.jfr"},
});

}  // namespace
}  // namespace jfr::app
