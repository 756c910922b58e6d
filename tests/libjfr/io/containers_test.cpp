#include "tests/libjfr/io/samples.hpp"
#include "tests/support/process.hpp"

namespace jfr::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using namespace std::string_literals;

class ContainersTest : public testing::Test {
 protected:
  ContainersTest() {
    scratch_.write("a.jfr", a_);
    scratch_.write("b.jfr", b_);
  }

  std::string made_by(const std::string& command) const {
    const Outcome outcome = scratch_.shell(command);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  std::vector<std::string> skipped_in(const std::string& bytes) const {
    const auto input = input_of(bytes);
    EXPECT_THAT(chunks_of(input), ElementsAre(a_));
    return input->skipped();
  }

  std::vector<std::string> skipped_in_zip(const std::string& command) const {
    made_by("rm -f a.zip; " + command);
    const Recordings recordings = open_recordings(scratch_ / "a.zip");
    EXPECT_THAT(chunks_of(recordings.members.at(0).input), ElementsAre(a_)) << command;
    return recordings.skipped;
  }

  static std::string python_zip(const std::string& statements) {
    return "python3 -c \"import zipfile; z = zipfile.ZipFile('a.zip', 'w'); " + statements + "; z.close()\"";
  }

  const std::string a_ = sample_chunk(1);
  const std::string b_ = sample_chunk(2);
  Scratch scratch_;
};

TEST_F(ContainersTest, LegacyLz4) {
  const std::string two_blocks = sample_chunk(3, 1'500'000);
  scratch_.write("c.jfr", two_blocks);
  EXPECT_TRUE(chunks_of(input_of(made_by("lz4 -l <c.jfr; lz4 -l <a.jfr; lz4 <b.jfr"))) == (Chunks{two_blocks, a_, b_}));
  const std::string packed = made_by("lz4 -l <a.jfr");
  EXPECT_THAT([&] { chunks_of(input_of(packed.substr(0, packed.size() - 1))); }, fails_with("lz4 data is cut short"));
}

TEST_F(ContainersTest, Zip64) {
  EXPECT_THAT(skipped_in_zip("zip -q -fz a.zip a.jfr"), IsEmpty());
  // The hole takes no disk.
  made_by(python_zip("z.write('a.jfr'); z.start_dir = 5 << 30; z.write('b.jfr', compress_type=8)"));
  EXPECT_THAT(chunks_of(open_recordings(scratch_ / "a.zip").members.at(1).input), ElementsAre(b_));
}

TEST_F(ContainersTest, WhatAFrameHoldsBesidesIsNamed) {
  const std::string gzip = made_by("gzip -n <a.jfr");
  const auto with_header_part = [&](char flag, const std::string& part) {
    return gzip.substr(0, 3) + flag + gzip.substr(4, 6) + part + gzip.substr(10);
  };
  EXPECT_THAT(skipped_in(with_header_part(16, "hidden\0"s)), ElementsAre("a.jfr(comment)"));
  EXPECT_THAT(skipped_in(with_header_part(4, "\6\0XY\2\0pw"s)), ElementsAre("a.jfr(extra data)"));
  for (const std::string codec : {"zstd", "lz4"}) {
    const std::string packed = made_by(codec + " <a.jfr");
    const std::string frame = "\x53\x2a\x4d\x18\6\0\0\0hidden"s;
    EXPECT_THAT(skipped_in(frame + packed), ElementsAre("a.jfr(skippable frame)"));
    EXPECT_THAT(skipped_in(packed + frame), ElementsAre("a.jfr(skippable frame)"));
  }
  EXPECT_THAT(skipped_in(made_by("gzip -c a.jfr")), IsEmpty());
  EXPECT_THAT(skipped_in(made_by("pzstd -q <a.jfr")), IsEmpty());
  EXPECT_THAT(skipped_in(with_header_part(4, "\6\0BC\2\0\1\1"s)), IsEmpty());
}

TEST_F(ContainersTest, WhatAZipHoldsBesidesIsNamed) {
  for (const char* ordinary : {"zip -q a.zip a.jfr", "zip -q -0 - a.jfr | cat >a.zip", "zip -q - - <a.jfr | cat >a.zip",
                               "mkdir d; cp a.jfr d; zip -qr a.zip d", "jar cfM a.zip a.jfr"})
    EXPECT_THAT(skipped_in_zip(ordinary), IsEmpty()) << ordinary;
  EXPECT_THAT(skipped_in_zip("echo hidden | zip -q -z a.zip a.jfr"), ElementsAre("comment"));
  EXPECT_THAT(skipped_in_zip("echo hidden | zip -q -c a.zip a.jfr"), ElementsAre("comment"));
  for (const std::string& hiding :
       {python_zip("i = zipfile.ZipInfo('a.jfr'); i.extra = b'XY\\2\\0pw'; z.writestr(i, open('a.jfr', 'rb').read())"),
        python_zip("z.write('a.jfr'); z.writestr('unlisted', 'hidden'); z.filelist.pop()"),
        "zip -q a.zip a.jfr; echo hidden >>a.zip"s})
    EXPECT_THAT(skipped_in_zip(hiding), ElementsAre("extra data")) << hiding;
}

TEST_F(ContainersTest, AFileMayGrowButNotBeRewritten) {
  const auto reading_around = [&](const std::string& command) {
    made_by("cat a.jfr b.jfr >live; touch -d yesterday live");
    const auto source = open_input(scratch_ / "live")->read();
    source->next();
    made_by(command);
    source->next();
    source->check_intact();
  };
  EXPECT_NO_THROW(reading_around("cat a.jfr >>live"));
  EXPECT_NO_THROW(reading_around("chmod 600 live; mv live gone"));
  for (const char* rewrite : {"printf x | dd of=live bs=1 seek=400 conv=notrunc", "cat b.jfr a.jfr a.jfr >live"})
    EXPECT_THAT([&] { reading_around(rewrite); }, fails_with("was rewritten")) << rewrite;
}

}  // namespace
}  // namespace jfr::test
