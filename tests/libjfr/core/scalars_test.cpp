#include "libjfr/model/scalars.hpp"

#include <gtest/gtest.h>

namespace jfr {
namespace {

template <class Put>
std::string text_of(Put put) {
  Buffer out;
  put(out);
  return std::string(out.text());
}

TEST(Reals, AreShortestAndAlwaysHaveAPoint) {
  const std::vector<std::pair<double, const char*>> cases{{0, "0.0"},
                                                          {-0.0, "-0.0"},
                                                          {9999999, "9999999.0"},
                                                          {1e7, "1.0E7"},
                                                          {0.001, "0.001"},
                                                          {1e-4, "1.0E-4"},
                                                          {-1.25e100, "-1.25E100"},
                                                          {1e10, "1.0E10"},
                                                          {0.1 + 0.2, "0.30000000000000004"}};
  for (const auto& test : cases) EXPECT_EQ(text_of([&](Buffer& out) { put_real(out, test.first); }), test.second);
  EXPECT_EQ(text_of([](Buffer& out) { put_real(out, 0.1F, true); }), "0.1");
}

TEST(Timestamps, HaveNineDigitsOrTheJdksForm) {
  const auto jdk = [](std::optional<Time> time, int offset) {
    return text_of([&](Buffer& out) { put_jdk_timestamp(out, time, offset); });
  };
  EXPECT_EQ(text_of([](Buffer& out) { put_timestamp(out, Time::from_nanos(-1)); }), "1969-12-31T23:59:59.999999999Z");
  EXPECT_EQ(jdk(Time{}, 11 * 3600), "1970-01-01T11:00+11:00");
  EXPECT_EQ(jdk(Time{0, 5'000'000}, -12'600), "1969-12-31T20:30:00.005-03:30");
  EXPECT_EQ(jdk(Time{253'402'300'801, 1000}, 0), "+10000-01-01T00:00:01.000001Z");
  EXPECT_EQ(jdk(std::nullopt, 0), "-999999999-01-01T00:00+18:00");
}

TEST(Timespans, HaveTheJdksForm) {
  const auto jdk = [](std::optional<Time> time) { return text_of([&](Buffer& out) { put_jdk_timespan(out, time); }); };
  EXPECT_EQ(jdk(Time{}), "PT0S");
  EXPECT_EQ(jdk(Time{3600}), "PT1H");
  EXPECT_EQ(jdk(Time{90'061, 1'000'000}), "PT25H1M1.001S");
  EXPECT_EQ(jdk(Time::from_nanos(-1'500'000'000)), "PT-1.5S");
  EXPECT_EQ(jdk(Time::from_nanos(-60'000'000'001)), "PT-1M-0.000000001S");
  EXPECT_EQ(jdk(std::nullopt), "PT-2562047788015215H-30M-8S");
  EXPECT_EQ(jdk(Time{INT64_MAX, 999'999'999}), "PT2562047788015215H30M7.999999999S");
}

TEST(Escapes, CatchEveryControlCharacterAtEveryPosition) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"\"", "\\\""},      {"\\", "\\\\"},      {"\n", "\\n"},           {std::string(1, '\0'), "\\u0000"},
      {"\x1f", "\\u001f"}, {"\x7f", "\\u007f"}, {"\xc2\x9b", "\\u009b"}, {"\xe2\x80\xa8", "\\u2028"},
      {"é€", "é€"}};
  for (const auto& test : cases) {
    for (std::size_t before = 0; before < 20; ++before) {
      const auto around = [&](const std::string& middle) {
        return std::string(before, 'a') + middle + std::string(19 - before, 'z');
      };
      EXPECT_EQ(text_of([&](Buffer& out) { put_json_string(out, around(test.first)); }),
                '"' + around(test.second) + '"');
    }
  }
  EXPECT_EQ(visible("\x1b[31m\"red\""), "\\u001b[31m\"red\"");
}

}  // namespace
}  // namespace jfr
