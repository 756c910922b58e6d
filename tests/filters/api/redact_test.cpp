#include "jfr/filters/redact.hpp"

#include <gmock/gmock.h>

#include "tests/libjfr/api/recordings.hpp"

namespace jfr::test {
namespace {

using filters::Verdict;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

template <class How>
std::string redacted(Recording recording, const How& how, const Predicate& keep = {}) {
  std::ostringstream out;
  filters::redact(recording, out, how, keep);
  return out.str();
}

std::vector<std::string> texts(const std::string& bytes, const char* type, const char* field) {
  std::vector<std::string> found;
  for (const Event& event : open_bytes(bytes).events(type))
    found.push_back(event.get<std::string>(field).value_or("null"));
  return found;
}

std::string properties() {
  ChunkBuilder builder;
  builder.event_type("t.Property", {"key String", "value String"});
  for (const auto& [key, value] : {std::pair("a", 1), {"b", 1}, {"c", 2}}) {
    builder.event("t.Property", event_start().text(key).pooled(value));
  }
  return builder.checkpoint({{"String", {{1, Payload().text("shared")}, {2, Payload().text("private")}}}}).build();
}

TEST(RedactByCallback, ChangesOnlyTheChosenEventsAndDropsWhatOnlyTheyUsed) {
  const std::string bytes = redacted(open_bytes(properties()), [](const View& field, const Event& event) {
    const auto key = event.get<std::string_view>("key");
    if (field.name() != "value" || key == "b") return Verdict::keep();
    return key == "a" ? Verdict::mask() : Verdict::replace_with("größer");
  });
  EXPECT_THAT(texts(bytes, "t.Property", "value"), ElementsAre("[REDACTED]", "shared", "größer"));
  EXPECT_THAT(bytes, Not(HasSubstr("private")));
}

TEST(RedactByCallback, ShowsAndMasksPartsAndReferences) {
  std::string shown;
  const auto callback = [&](const View& field, const Event&) {
    shown.append(field.name()) += ' ';
    const bool masked = field.get<int>() == 6 || field.name() == "name" || field.get<Key>().has_value();
    return masked ? Verdict::mask() : Verdict::keep();
  };
  const std::string bytes = redacted(open_bytes(traces().build()), callback,
                                     [](const Event& event) { return !event["eventThread"].is_null(); });
  EXPECT_EQ(shown, "startTime duration eventThread stackTrace pair name count numbers numbers numbers state ");
  EventRange events = open_bytes(bytes).events();
  const Event& event = *events.next();
  EXPECT_EQ(event.get<std::string>("pair", "name"), "[REDACTED]");
  EXPECT_EQ(std::pair(event.get<int>("numbers", 0), event.get<int>("numbers", 1)),
            std::pair(std::optional(5), std::optional(0)));
  EXPECT_TRUE(event["eventThread"].is_null() && event["state"].is_null());
  EXPECT_THAT(bytes, Not(HasSubstr("inner")));
}

TEST(RedactByCallback, MasksEveryKindOfFieldSoThatTheJdkStillReadsIt) {
  const Scratch scratch;
  scratch.write("out.jfr",
                redacted(Recording(sample_path()), [](const View&, const Event&) { return Verdict::mask(); }));
  const auto digests = jdk_digests({sample_path(), scratch / "out.jfr"});
  ASSERT_EQ(digests[1].size(), digests[0].size());
  for (const auto& [name, digest] : digests[0]) EXPECT_EQ(digests[1].at(name).count, digest.count) << name;
  EXPECT_THAT(scratch.read("out.jfr"), Not(HasSubstr("shop.example")));
}

TEST(RedactByCallback, RefusesTextForANumber) {
  const auto callback = [](const View&, const Event&) { return Verdict::replace_with("x"); };
  EXPECT_THAT(message_of([&] { redacted(open_bytes(properties()), callback); }),
              HasSubstr("t.Property/startTime is no String"));
}

TEST(RedactByPolicy, LearnsFromEventsThatThePredicateDropsEvenInAStream) {
  std::istringstream stream(
      ChunkBuilder()
          .event_type("jdk.InitialEnvironmentVariable", {"key String", "value String"})
          .event_type("t.Log", {"line String"})
          .event("t.Log", event_start().text("tried k3Jq-made-up-91x twice"))
          .event("jdk.InitialEnvironmentVariable", event_start().text("DB_PASSWORD").text("k3Jq-made-up-91x"))
          .build());
  const std::string bytes = redacted(Recording(stream), filters::Policy::secrets(),
                                     [](const Event& event) { return event.type_name() == "t.Log"; });
  EXPECT_THAT(texts(bytes, "t.Log", "line"), ElementsAre("tried [REDACTED] twice"));
  EXPECT_THAT(bytes, Not(HasSubstr("DB_PASSWORD")));
}

TEST(RedactByPolicy, SaysWhatItReplacedAndWhereItRemains) {
  std::ostringstream out;
  Recording recording = open_bytes(properties());
  const auto report = filters::redact(recording, out, filters::Policy::none().redact("t.Property[key='a']/value"));
  EXPECT_THAT(texts(out.str(), "t.Property", "value"), ElementsAre("[REDACTED]", "shared", "private"));
  EXPECT_THAT(report.replaced, ElementsAre(testing::FieldsAre(testing::_, "t.Property/value", 1)));
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("remains here")));
}

}  // namespace
}  // namespace jfr::test
