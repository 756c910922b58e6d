#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "jfr/detail/record.hpp"
#include "libjfr/encoding/encode.hpp"
#include "libjfr/encoding/utf8.hpp"
#include "libjfr/encoding/varint_runs.hpp"
#include "tests/support/chunk_builder.hpp"
#include "tests/support/properties.hpp"

namespace jfr::test {
namespace {

Buffer padded(std::string_view bytes) {
  Buffer buffer;
  buffer.reserve(1);
  buffer.append(bytes);
  return buffer;
}

std::string text_of(const Payload& stored) {
  std::string scratch;
  const Buffer buffer = padded(stored.bytes);
  return std::string(Cursor(buffer.bytes()).string().text(scratch));
}

TEST(Varint, KnownForms) {
  const auto read = [](std::string_view bytes) { return Cursor(padded(bytes).bytes()).varint(); };
  EXPECT_EQ(read(std::string("\xc9\x80\x80\x00", 4)), 73);
  EXPECT_EQ(read("\xff\xff\xff\xff\x0f"), 0xffffffff);
  EXPECT_EQ(read("\xff\xff\xff\xff\xff\xff\xff\xff\xff"), UINT64_MAX);
  EXPECT_THROW(read("\x80\x80"), DecodeError);
  EXPECT_THROW(read(""), DecodeError);
}

TEST(Varint, RunsReadBackAndAreSkippedAndLocatedAlike) {
  EXPECT_TRUE(holds([] {
    const auto count = *rc::gen::inRange<std::size_t>(0, 400);
    const auto numbers = *rc::gen::container<std::vector<std::uint64_t>>(count, any_width_number());
    Buffer buffer = padded("");
    std::vector<std::size_t> starts{0};
    for (const std::uint64_t number : numbers) {
      put_varint(buffer, number);
      RC_ASSERT(buffer.size() - starts.back() == varint_size(number));
      starts.push_back(buffer.size());
    }
    Cursor cursor(buffer.bytes());
    for (const std::uint64_t number : numbers) RC_ASSERT(cursor.varint() == number);

    VarintOffsets offsets;
    locate_varints(buffer.bytes(), count, offsets);
    for (std::size_t skipped = 0; skipped <= count; ++skipped) {
      Cursor skipping(buffer.bytes());
      skipping.skip_varints(skipped);
      RC_ASSERT(buffer.size() - skipping.remaining() == starts[skipped]);
      RC_ASSERT(offsets[skipped] == starts[skipped]);
    }
    RC_ASSERT_THROWS_AS(Cursor(buffer.bytes()).skip_varints(count + 1), DecodeError);
    RC_ASSERT_THROWS_AS(locate_varints(buffer.bytes(), count + 1, offsets), DecodeError);
  }));
}

TEST(RecordHeader, SizeCountsItselfAtEveryLength) {
  for (const std::size_t around : {0, 120, 16'376}) {
    for (std::size_t size = around; size < around + 12; ++size) {
      Buffer buffer;
      put_record(buffer, 300, as_bytes(std::string(size, 'x')));
      const Record record = *Records(buffer.bytes()).begin();
      EXPECT_EQ(record.size(), buffer.size());
      EXPECT_EQ(record.type_id, 300);
      EXPECT_EQ(record.payload().size(), size);
    }
  }
}

TEST(String, EveryEncodingGivesTheSameText) {
  EXPECT_TRUE(holds([] {
    const auto ranges =
        rc::gen::oneOf(rc::gen::inRange(0, 0x100), rc::gen::inRange(0x100, 0xd800), rc::gen::inRange(0xe000, 0x110000));
    const auto code_points = *rc::gen::container<std::vector<int>>(rc::gen::resize(100, ranges));
    std::string standard;
    std::u16string units;
    for (const int code : code_points) {
      append_utf8(standard, code);
      if (code >= 0x10000) units += static_cast<char16_t>(0xd7c0 + (code >> 10));
      units += static_cast<char16_t>(code >= 0x10000 ? 0xdc00 + (code & 0x3ff) : code);
    }
    Payload modified;
    for (const char16_t unit : units) {
      if (unit >= 0x800) modified.byte(0xe0 | unit >> 12).byte(0x80 | (unit >> 6 & 0x3f));
      if (unit < 0x800 && (unit >= 0x80 || unit == 0)) modified.byte(0xc0 | unit >> 6);
      modified.byte(unit >= 0x80 || unit == 0 ? 0x80 | (unit & 0x3f) : unit);
    }
    RC_ASSERT(text_of(Payload().text(standard)) == standard);
    RC_ASSERT(text_of(Payload().text(modified.bytes)) == standard);
    RC_ASSERT(text_of(Payload().utf16(units)) == standard);
  }));
}

TEST(String, KnownTexts) {
  EXPECT_EQ(text_of(Payload().utf16(u"é注🔑")), "é注🔑");
  EXPECT_EQ(text_of(Payload().latin1("caf\xe9")), "café");
  EXPECT_EQ(text_of(Payload().text("a\xed\xa0\xbd!")), "a\uFFFD!");
  EXPECT_EQ(text_of(Payload().text("cut \xe6\xb3")), "cut \uFFFD");
  EXPECT_EQ(text_of(Payload().text("\xc1\xa2\xff")), "\uFFFD\uFFFD");
  EXPECT_THROW(text_of(Payload().byte(6)), DecodeError);
}

}  // namespace
}  // namespace jfr::test
