// The sieve is redaction's one shortcut, and must change no byte.

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "filters/redaction/compiled_policy.hpp"
#include "filters/redaction/rule_file.hpp"
#include "filters/text/decoding.hpp"
#include "tests/support/redacting.hpp"

namespace jfr::filters {
namespace {

using test::ChunkBuilder;
using test::drawn;
using test::event_start;
using test::Payload;

// One text for each rule that is written in code or as an expression.
std::vector<std::string> written_samples() {
  return {"pg://ann:Grün 77@db7",
          "ann:Lynx4@db:5432",
          "pg://ann:Lynx-Fe!n",
          "select 'Ann'",
          "insert into t (pin) values (4711)",
          drawn(32),
          "4111 1111 1111 1111",
          "NO9386011117947",
          "ann@fern.example",
          "10.1.2.3",
          "fe80::1",
          "52:54:00:ab:cd:01",
          "zk3:2181",
          "gw/<unresolved>",
          "/home/søren",
          "CN=Ann Lee",
          "+47 22 12 34 56",
          "Bearer abc123def456",
          "Basic YW5uOkx5bng0",
          "create user a identified by Lynx4",
          "set password for a = 'b'",
          "\nAUTH lynx4\n",
          "\na1 LOGIN ann Lynx4\n",
          "assert a\n  |\n  Ann",
          "login('a','b')",
          "unknown option -pLynx4",
          "oracle:thin:ann/Lynx4@db",
          std::string("-----BEGIN PRIVATE") + " KEY----- abc",
          "/api/webhooks/1/" + drawn(20),
          "$6$" + drawn(22),
          "-pass pass:Lynx4",
          "vault login abc1",
          "sentinel auth-pass a Lynx4",
          "invalid value x for configuration a.password",
          "db7: Name or service not known",
          "ip-10-1-2-3",
          "hsperfdata_ann",
          "arn:aws:iam::210987654321",
          "ordr-4711",
          "IOException: no Lynx4fern",
          "ERROR bad token 'walnut'",
          "Error: Ansa Lehto 3.4.1981",
          "/x?u=ann",
          "x -H db7",
          "ann-laptop",
          "resolve host ssw0rd",
          "/x?p=Ly4nx!fern",
          "org.fern.Order.pay(Order.java:1)",
          "Listed wört",
          "Süß\"4 x",
          "山田"};
}

// And one for each word, prefix, form and program of the rules that are data.
std::vector<std::string> samples_of(const RuleSet& rules) {
  std::vector<std::string> samples = written_samples();
  for (const NameRule& rule : rules.names) {
    for (const auto* list : {&rule.words, &rule.endings, &rule.globs})
      for (std::string name : *list) {
        std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '*'; }, '_');
        samples.push_back(name + "=" + drawn(14, samples.size()));
      }
  }
  for (const TokenRule& rule : rules.tokens)
    for (const std::string& prefix : rule.prefixes) samples.push_back(prefix + drawn(18, samples.size()));
  for (const QuoteRule& form : rules.quotes)
    samples.push_back(form.lead + (form.middle.empty() ? "" : "x" + form.middle) + "Ann" + form.trailer);
  for (const CommandRule& rule : rules.commands)
    for (const auto* options : {&rule.options, &rule.attached_options})
      for (const std::string& option : *options)
        samples.push_back(fmt::format("{} {} {}a{}b", rule.programs.front(), rule.subcommand, option, rule.after));
  return samples;
}

class Recordings {
 public:
  Recordings(std::uint32_t seed, std::vector<std::string> samples) : random_(seed), samples_(std::move(samples)) {}

  // Chunks that differ in their types, as the files of a repository do.
  std::string next(bool every_sample) {
    std::string recording;
    for (int number = 0; number < 3; ++number) {
      ChunkBuilder chunk(10 + 7 * number);
      chunk.header.start_nanos += number * chunk.header.duration_nanos;
      for (int extra = below(3); extra > 0; --extra) chunk.event_type(fmt::format("app.Extra{}", extra), {"n int"});
      chunk.event_type("app.Note", {"load double", "text String", "more String"})
          .event_type("app.Pair", {"key String", "value String"});
      chunk.event_type("jdk.SystemProcess", {"commandLine String"}).event_type("app.Failure", {"message String"});
      std::vector<std::pair<std::uint64_t, Payload>> pooled;
      const auto add = [&](const std::string& text) {
        Payload payload = event_start(below(1 << 30)).real(below(1000));
        if (below(8) == 0) store(pooled.emplace_back(pooled.size() + 1, Payload()).second, text);
        store(pooled.empty() || below(4) > 0 ? payload.null() : payload.pooled(pooled.size()), text);
        chunk.event("app.Note", payload);
      };
      for (std::size_t index = number; every_sample && index < samples_.size(); index += 3)
        add(escaped(samples_[index]));
      for (int count = 0; count < 60; ++count) add(below(2) == 0 ? mixed() : "order " + std::to_string(count));
      chunk.event("app.Pair", event_start().text("DB_PASSWORD").text("Süß\"4 x"))
          .event("app.Pair", event_start().text("USER").text("山田"));
      chunk.event("app.Pair", event_start().text(mixed()).text(mixed()))
          .event("jdk.SystemProcess", event_start().text(mixed()));
      for (int count = 0; count < 12; ++count) {
        const bool shares = !pooled.empty() && count % 3 == 0;
        chunk.event("app.Failure",
                    shares ? event_start().pooled(1 + below(pooled.size())) : event_start().text(mixed()));
      }
      recording += chunk.checkpoint({{"java.lang.String", pooled}}).build();
    }
    return recording;
  }

 private:
  int below(std::size_t limit) { return static_cast<int>(random_() % limit); }

  std::string mixed() {
    static const std::vector<std::string> glue{" ",  " ",  ", ", "=", ":", "@",    "://", "\"",         "'",
                                               "\n", "\t", "/",  ".", "é", "\x01", "-",   "[REDACTED]", ""};
    std::string text;
    for (int count = 1 + below(3); count > 0; --count) {
      const std::string& sample = samples_[below(below(2) == 0 ? written_samples().size() : samples_.size())];
      const std::size_t cut = below(3) == 0 ? skip(sample, below(sample.size()), is_non_ascii) : 0;
      text += glue[below(glue.size())] + (below(2) == 0 && cut > 0 ? sample.substr(0, cut) : sample.substr(cut));
    }
    return escaped(text);
  }

  static std::u16string units_of(const std::string& text) {
    return std::filesystem::path(std::u8string(text.begin(), text.end())).u16string();
  }

  std::string escaped(const std::string& text) {
    const int kind = below(8);
    if (kind == 0) return absl::Base64Escape(text);
    if (kind > 3) return text;
    std::string result;
    for (const char c : text) {
      const auto code = static_cast<std::uint8_t>(c);
      if (is_non_ascii(c) || below(6) > 0)
        result += c;
      else
        result += kind == 1   ? fmt::format("%{:02x}", code)
                  : kind == 2 ? fmt::format("\\u{:04x}", code)
                              : fmt::format("&#{};", code);
    }
    return result;
  }

  void store(Payload& payload, const std::string& text) {
    const std::u16string units = units_of(text);
    const int encoding = below(7);
    if (encoding == 0) {  // Each unit in a varint of three bytes.
      payload.byte(4).number(units.size());
      for (const char16_t unit : units) payload.byte(unit | 0x80).byte(unit >> 7 | 0x80).byte(unit >> 14);
    } else if (encoding < 3 && std::ranges::all_of(units, [](char16_t unit) { return unit < 0x100; })) {
      payload.latin1(std::string(units.begin(), units.end()));
    } else if (encoding < 5) {
      payload.utf16(units);
    } else {
      payload.text(text);
    }
  }

  std::mt19937 random_;
  std::vector<std::string> samples_;
};

Policy policy_of(std::string_view name, int variant) {
  Policy policy(name);
  if (variant > 0)
    policy.add_rules("[[patterns]]\nregex = 'ordr-\\d+'\neverywhere = true")
        .remove("Listed wört")
        .hide_code("org.fern");
  return policy.set_key(variant > 0 ? drawn(16, variant) : std::string(test::fixed_key));
}

class SieveOnAndOff : public testing::TestWithParam<const char*> {};

TEST_P(SieveOnAndOff, GiveTheSameBytesWhichPassAnAudit) {
  const char* more = std::getenv("JFR_PROPERTY_SEEDS");
  for (int variant = 0; variant < 2; ++variant) {
    const test::Redactors redactors(policy_of(GetParam(), variant));
    const std::vector<std::string> samples = samples_of(redactors.sifted.policy().rules);
    // One redactor serves a whole batch.
    for (int seed = 0; seed < (more != nullptr ? std::stoi(more) : 4); ++seed) {
      SCOPED_TRACE(fmt::format("variant {}, seed {}", variant, seed));
      const std::string recording = Recordings(seed, samples).next(seed % 4 == 0);
      if (variant == 0 && std::string_view(GetParam()) == "none") continue;
      const std::string copy = redactors.checked_scrub(recording);
      EXPECT_TRUE(copy == test::scrubbed(recording, redactors.sifted, 4)) << "the number of threads changes the result";
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Policies, SieveOnAndOff, testing::Values("secrets", "strict", "sealed", "none"));

// Otherwise the property above would say nothing about a rule that was added later.
TEST(Samples, ReachEveryDetectorAndEachMeetsItsNeeds) {
  const Redactor redactor(policy_of("strict", 1));
  const TextRules& rules = redactor.policy().text;
  NameCache names(rules.names);
  for (std::size_t index = 0; index < rules.detectors.size(); ++index) {
    const Detector& detector = rules.detectors[index];
    const Sieve alone({&detector.needs});
    EXPECT_FALSE(alone.passes_all()) << "detector " << index << " would stop the sieve from skipping anything";
    bool has_fired = false;
    for (const std::string& sample : samples_of(rules.rules)) {
      DecodedText padded;
      padded.assign(sample);
      Findings findings;
      detector.find({padded.text(), {}, rules.words, names, findings});
      Sieve::Scratch scratch;
      EXPECT_TRUE(findings.empty() || alone.sift(as_bytes(padded.text()), scratch) != 0) << index << ' ' << sample;
      has_fired |= !findings.empty();
    }
    const bool needs_context = detector.needs.words.empty() && detector.needs.patterns.empty();
    EXPECT_TRUE(has_fired || needs_context)
        << "no sample for detector " << index << ' ' << testing::PrintToString(detector.needs.words);
  }
}

}  // namespace
}  // namespace jfr::filters
