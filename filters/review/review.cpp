#include "filters/review/review.hpp"

#include <array>
#include <set>

#include "filters/logs/messages.hpp"
#include "filters/redaction/seal_check.hpp"
#include "filters/review/abridging.hpp"
#include "filters/review/changes.hpp"
#include "filters/review/suspicion.hpp"
#include "libjfr/pipeline/parallel_for.hpp"

namespace jfr::filters {
namespace {

using Entry = TextCensus::Entry;

// Its list tells the JDK's own words from an application's.
const CompiledPolicy& sealed_policy() {
  static const Redactor sealed(Policy::sealed());
  return sealed.policy();
}

// `com.acme` of `com/acme/orders/Cart`.
std::string top_package(std::string_view class_name) {
  std::string name(class_name.substr(class_name.starts_with('[') ? class_name.find('L') + 1 : 0));
  std::ranges::replace(name, '/', '.');
  name.resize(std::min(name.find_first_of("$+;"), name.size()));
  const std::size_t last = name.rfind('.');
  return last == npos ? "(no package)" : name.substr(0, std::min(last, name.find('.', name.find('.') + 1)));
}

// Texts that every JVM has, but that a seal does not keep, since an application may add to them.
bool is_usually_the_jdks(const Entry& entry, std::string_view place) {
  static constexpr std::array<std::string_view, 14> security_settings{
      "jdk.",    "sun.",     "security.", "securerandom.",   "ssl.",  "keystore.type", "crypto.",
      "policy.", "package.", "login.",    "networkaddress.", "krb5.", "http.auth.",    "com.sun."};
  if (place.starts_with("jdk.InitialSecurityProperty/"))
    return std::ranges::any_of(security_settings,
                               [&](std::string_view start) { return entry.name.starts_with(start); });
  return (place == "jdk.JavaErrorThrow/message" && contains(entry.text, "java.lang.invoke.") &&
          contains(entry.text, "$Holder.")) ||
         place.ends_with("Flag/name") || place.starts_with("jdk.CPUInformation/");
}

// Finds what remains in the texts of a redacted copy.
class Remains {
 public:
  Remains(const CompiledPolicy& policy, Review::Extent extent, Review::Result& result)
      : policy_(policy), is_abridged_(extent == Review::Extent::abridged), result_(result) {}

  // For every entry, before the first add().
  void prepare(const Entry& entry) {
    if (!entry.name.empty()) names_.insert(entry.name);
    if (!entry.is_code) return;
    suspicion_.add_code(entry.text);
    if (entry.content == Content::class_name && !seal_.allows(entry.text, entry.content, {}))
      ++packages_[top_package(entry.text)];
  }

  void add(const Entry& entry, const std::string& place) {
    // A name is shown with its value.
    if (entry.context.reading == Reading::name && names_.contains(entry.text)) return;
    const bool is_boilerplate = seal_.allows(entry.text, entry.content, entry.name) ||
                                (is_usually_the_jdks(entry, place) && !stands_out(entry));
    result_.boilerplate += is_boilerplate ? 1 : 0;
    Review::Row row{place, std::string(entry.name), {}, entry.count};
    if (!is_abridged_) {
      row.text = entry.text;
      row.is_boilerplate = is_boilerplate;
      result_.remaining.push_back(row);
    }
    if (is_boilerplate) return;
    for_each_run(entry.text, [](char c) { return c != '\n'; }, [&](Span line) { add_line(entry, line, row); });
  }

  void finish() {
    result_.packages = sorted_rests(packages_);
    if (is_abridged_)
      result_.other_remaining = abridge_remaining(lines_, result_.remaining);
    else
      parallel_stable_sort(result_.remaining, [](const Review::Row& a, const Review::Row& b) {
        return std::tie(a.is_boilerplate, b.suspicion, a) < std::tie(b.is_boilerplate, a.suspicion, b);
      });
  }

 private:
  bool stands_out(const Entry& entry) {
    return std::ranges::any_of(suspicion_.suspects_in(entry.text, {}, {}), [](const Suspicion::Suspect& suspect) {
      return suspect.score >= Suspicion::like_a_password;
    });
  }

  void add_line(const Entry& entry, Span span, const Review::Row& whole) {
    const std::string_view line = span.of(entry.text);
    if (all_are(line, is_space) || is_frame(line) ||
        (entry.content == Content::report && seal_.allows(line, entry.content, {})))
      return;
    std::vector<Suspicion::Suspect> suspects =
        suspicion_.suspects_in(without_replacements(line), entry.name, entry.context);
    std::ranges::stable_sort(suspects, std::greater(), &Suspicion::Suspect::score);
    if (suspects.empty()) suspects.emplace_back();
    if (!is_abridged_) {
      Review::Row& row = result_.remaining.back();
      if (suspects[0].score > row.suspicion) row.focus = span.begin + suspects[0].span.begin;
      row.suspicion = std::max(row.suspicion, suspects[0].score);
      return;
    }
    std::set<std::size_t> shown;
    for (const auto& [word, score] : suspects) {
      if (score < Suspicion::worth_a_look && !shown.empty()) break;
      // The row of a near word shows this one too.
      constexpr std::size_t near = 25;
      const auto other = shown.lower_bound(word.end - std::min(word.end, near));
      if (other != shown.end() && *other <= word.begin + near) continue;
      shown.insert(word.begin);
      constexpr std::size_t reach = 300;
      const std::size_t begin = word.begin - std::min(word.begin, reach);
      Review::Row row = whole;
      row.text = Span{begin, word.end + reach}.of(line);
      row.focus = word.begin - begin;
      row.suspicion = score;
      lines_.add_remaining({std::move(row), word.size()});
    }
  }

  // Each keeps its size.
  std::string_view without_replacements(std::string_view line) {
    policy_.text.reserved.find(line, reserved_);
    plain_ = line;
    for (const Span span : reserved_) plain_.replace(span.begin, span.size(), span.size(), stand_in);
    return plain_;
  }

  const CompiledPolicy& policy_;
  bool is_abridged_;
  Review::Result& result_;
  SealCheck seal_{sealed_policy()};
  Suspicion suspicion_{sealed_policy()};
  std::set<std::string_view> names_;
  std::map<std::string, std::uint64_t> packages_;
  RowGroups lines_{policy_.text.reserved};
  std::vector<Span> reserved_;
  std::string plain_;
};

}  // namespace

class Review::State {
 public:
  State(const Redactor& redactor, Treatment treatment, Extent extent)
      : policy_(redactor.policy()), extent_(extent), changes_(policy_) {
    redaction = redactor.add_to(treatment);
    passes = treatment.preparation;
    if (redaction.redaction()) {
      passes.push_back(std::make_shared<TextCensus>(Treatment{}, policy_, [this](const TextCensus& originals) {
        changes_.learn(originals, redaction.redaction()->borrow_tools()->texts);
      }));
    }
    passes.push_back(
        std::make_shared<TextCensus>(treatment, sealed_policy(), [this](const TextCensus& copies) { read(copies); }));
  }

  RedactionHandle redaction;
  std::vector<std::shared_ptr<Pass>> passes;
  Result result;

 private:
  void read(const TextCensus& copies) {
    const RedactionReport report = redaction.report();
    Remains remains(policy_, extent_, result);
    copies.for_each([&](const Entry& entry) { remains.prepare(entry); });
    std::map<PlaceIndex, std::string> places;
    // A text of the string pool is shown where it is used.
    std::set<std::string> explained{"cp/java.lang.String"};
    std::vector<Row> rows;
    copies.for_each([&](const Entry& entry) {
      if (entry.is_code) return;
      const auto [place, added] = places.try_emplace(entry.place);
      if (added) place->second = sealed_policy().places.name(entry.place);
      rows.clear();
      changes_.explain(entry, place->second, report, rows);
      if (!rows.empty()) explained.insert(place->second);
      for (Row& row : rows) add_change(std::move(row));
      remains.add(entry, place->second);
    });
    remains.finish();
    parallel_stable_sort(result.changes, std::less());
    for (const RedactionReport::Row& row : report.replaced)
      if (!explained.contains(row.place)) add_change({.place = row.place, .count = row.count, .rule = row.rule});
    if (extent_ == Extent::abridged) result.other_changes = abridge_changes(alike_changes_, result.changes);
  }

  void add_change(Row row) {
    if (extent_ == Extent::abridged)
      alike_changes_.add_change(std::move(row));
    else
      result.changes.push_back(std::move(row));
  }

  const CompiledPolicy& policy_;
  Extent extent_;
  Changes changes_;
  RowGroups alike_changes_{policy_.text.reserved};
};

Review::Review(const Redactor& redactor, Treatment treatment, Extent extent)
    : state_(std::make_shared<State>(redactor, std::move(treatment), extent)) {}

std::vector<std::shared_ptr<Pass>> Review::passes() const { return state_->passes; }
const Review::Result& Review::result() const { return state_->result; }
RedactionReport Review::report() const { return state_->redaction.report(); }

}  // namespace jfr::filters
