#pragma once

#include <functional>
#include <tuple>

#include "filters/text/lexicon.hpp"
#include "filters/text/name_judge.hpp"
#include "filters/text/sieve.hpp"

namespace jfr::filters {

// What the recording says about a text.
struct TextContext {
  Reading reading = Reading::text;
  NameVerdict name;  // Of the field or the variable whose whole value the text is.

  static TextContext of(Reading reading, NameVerdict name) {
    name.explains = false;
    return {name.command_line ? std::max(reading, Reading::command_line) : reading, name};
  }

  bool is_configuration() const { return reading == Reading::configuration || reading == Reading::command_line; }
  bool is_plain() const { return reading == Reading::text && name.identity() == NameVerdict{}.identity(); }
  std::uint64_t identity() const { return name.identity() << 8 | static_cast<std::uint8_t>(reading); }
};

// Whether a value that was found in one place is sought in all others.
enum class Spread : std::uint8_t {
  no,
  like_password,  // Data of any kind, of which only what looks like a password or a person is sought.
  unless_ordinary,
  with_parts,  // Also the first label of the machine's name, or each word of a person's.
};

// A part of a text that a rule wants replaced.
struct Finding {
  Span span;
  RuleIndex rule = 0;
  Subject subject = Subject::secret;
  Spread spread = Spread::unless_ordinary;
  std::string_view value{};  // What stands there, without the escapes behind which it was found.
  std::uint8_t layers = 0;   // How many those were.
  bool yields = false;       // It is a guess, and waits for the next round if a detector that knows more takes a part.
};

using Findings = std::vector<Finding>;

// One decoded text on its way through the detectors, and what they may use on this thread.
struct Scan {
  std::string_view text;  // It has `read_padding`.
  const TextContext& context;
  const Lexicon& words;
  NameCache& names;
  Findings& findings;

  void add(Span span, RuleIndex rule, Subject subject = Subject::secret,
           Spread spread = Spread::unless_ordinary) const {
    if (!span.empty() && (subject != Subject::host || !words.is_anonymous_host(span.of(text))))
      findings.push_back({span, rule, subject, spread});
  }
};

// Threads share a detector. It takes linear time, and where it stops looking it takes the rest of the text.
struct Detector {
  Needs needs;  // Of a text with a plain context.
  std::function<void(const Scan&)> find;
  bool heeds_context = false;  // It runs on every text whose context is not plain.
};

// Two detectors share this need, because eight sequences cost no more than one, and nine as much as sixteen.
inline BytePattern letter_after_sign() { return {{":=", letters}}; }

// Calls `read(match)` for each of the leads in a text. It returns how far it read, and no lead with the same tag is
// followed again before that.
template <class Read>
void follow_leads(const LiteralSet& leads, std::string_view padded, Read read) {
  std::vector<LiteralSet::Match> matches;
  leads.find(as_bytes(padded), matches);
  std::ranges::sort(matches, {}, [](const auto& match) { return std::tuple(match.tag, match.begin, match.end); });
  LiteralSet::Match last{0, 0, 0};
  for (const LiteralSet::Match& match : matches)
    if (match.tag != last.tag || match.begin >= last.end) last = {match.begin, read(match), match.tag};
}

// Calls `read` for each line of an error's message. It is in detectors/error_messages.
Detector in_errors(const std::function<void(const Scan&, Span line)>& read);

// Each is in detectors/, in the file of its name or the one that its comment gives.
Detector unnamed_people(RuleIndex rule);
Detector named_values(const NameJudge& judge);
Detector command_options(const RuleSet& rule_set);           // command_lines
Detector command_words(RuleIndex rule);                      // command_lines
Detector url_passwords(RuleIndex rule);                      // urls
Detector sql_literals(RuleIndex rule);                       // quoted_data
Detector quoting_messages(const RuleSet& rules);             // quoted_data
Detector error_words(RuleIndex rule);                        // error_messages
Detector known_tokens(const std::vector<TokenRule>& rules);  // generated_values
Detector random_values(RuleIndex rule);                      // generated_values
Detector hidden_code(const RuleSet& rules);                  // ../code_names
Detector card_numbers(RuleIndex rule);                       // personal_numbers
Detector bank_accounts(RuleIndex rule);                      // personal_numbers
Detector phone_numbers(RuleIndex rule);                      // personal_numbers
Detector ip_addresses(RuleIndex rule);                       // addresses
Detector mac_addresses(RuleIndex rule);                      // addresses
Detector host_names(RuleIndex rule);                         // hosts
Detector emails(RuleIndex rule);                             // people
Detector home_folders(RuleIndex rule);                       // people
Detector certificate_names(RuleIndex rule);                  // people

// What a rule file can turn on under [[shapes]].
struct ShapeDetector {
  std::string_view id;
  Detector (*make)(RuleIndex);
  Subject subject;
};

inline constexpr std::array shape_detectors{
    ShapeDetector{"url-password", url_passwords, Subject::secret},
    ShapeDetector{"command-word", command_words, Subject::secret},
    ShapeDetector{"error-word", error_words, Subject::secret},
    ShapeDetector{"sql-literal", sql_literals, Subject::secret},
    ShapeDetector{"random-value", random_values, Subject::secret},
    ShapeDetector{"card-number", card_numbers, Subject::secret},
    ShapeDetector{"iban", bank_accounts, Subject::secret},
    ShapeDetector{"email", emails, Subject::user},
    ShapeDetector{"person", unnamed_people, Subject::user},
    ShapeDetector{"ip-address", ip_addresses, Subject::user},
    ShapeDetector{"mac-address", mac_addresses, Subject::user},
    ShapeDetector{"host-name", host_names, Subject::user},
    ShapeDetector{"home-folder", home_folders, Subject::user},
    ShapeDetector{"certificate-name", certificate_names, Subject::user},
    ShapeDetector{"phone-number", phone_numbers, Subject::user},
};

}  // namespace jfr::filters
