#include "libjfr/io/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "tests/libjfr/io/samples.hpp"
#include "tests/support/process.hpp"

namespace jfr::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::IsEmpty;

class OutputTest : public testing::Test {
 protected:
  void save(const std::string& name, std::string_view text, const OutputOptions& options = {},
            std::size_t piece_size = SIZE_MAX) const {
    const auto output = open_output(scratch_ / name, options);
    std::vector<Bytes> pieces{Bytes()};
    for (; !text.empty(); text.remove_prefix(pieces.back().size()))
      pieces.push_back(as_bytes(text.substr(0, piece_size)));
    output->write(pieces);
    output->commit();
  }

  unsigned mode_of(const std::string& name) const {
    return static_cast<unsigned>(fs::status(scratch_ / name).permissions());
  }

  Scratch scratch_;
};

TEST_F(OutputTest, AFileAppearsOnlyAtCommit) {
  const auto output = open_output(scratch_ / "sub/folder/out", {.create_folders = true});
  output->write(as_bytes("hello"));
  ASSERT_TRUE(output->can_patch());
  output->patch(1, as_bytes("a"));
  output->write(as_bytes("!"));
  EXPECT_THAT(scratch_.list(), IsEmpty());
  output->commit();
  EXPECT_EQ(scratch_.read("sub/folder/out"), "hallo!");
}

TEST_F(OutputTest, ReplacesAFileWholeOrNotAtAll) {
  scratch_.write("out", "old");
  open_output(scratch_ / "out")->write(as_bytes("abandoned"));
  EXPECT_EQ(scratch_.read("out"), "old");
  fs::create_symlink("out", scratch_ / "link");
  save("link", "new");
  EXPECT_EQ(scratch_.read("out"), "new");
  EXPECT_THAT(scratch_.list(), ElementsAre("link", "out"));
}

TEST_F(OutputTest, NeverOverwritesAnInput) {
  const OutputOptions options{.inputs = open_input(scratch_.write("in", "kept"))->files()};
  scratch_.shell("ln in hard; ln -s in soft.gz");
  for (const char* name : {"in", "hard", "soft.gz", "./in"})
    EXPECT_THAT([&] { save(name, "lost", options); }, fails_with("also an input"));
  EXPECT_EQ(scratch_.read("in"), "kept");
}

TEST_F(OutputTest, IsNoMoreReadableThanItsInputOrWhatItReplaces) {
  const mode_t earlier_mask = ::umask(022);
  save("shared", "", {.permissions = {0440, ::getegid()}});
  save("other-group", "", {.permissions = {0640, ::getegid() + 1}});
  save("open", "");
  EXPECT_EQ(mode_of("shared"), 0640);
  EXPECT_EQ(mode_of("other-group"), 0600);
  EXPECT_EQ(mode_of("open"), 0644);
  save("other-group", "");
  EXPECT_EQ(mode_of("other-group"), 0600);
  ::umask(earlier_mask);
}

TEST_F(OutputTest, CompressesByExtensionHoweverTheWritesAreSplit) {
  const std::string chunk = sample_chunk(1, 20'000);
  std::string text;
  while (text.size() < 9 << 20) text += chunk;
  for (const std::size_t size : {std::size_t{0}, std::size_t{5}, std::size_t{8} << 20, text.size()}) {
    const std::string_view part = std::string_view(text).substr(0, size);
    save("plain", part, {}, 999);
    for (const std::string extension : {".gz", ".zst"}) {
      save("whole" + extension, part);
      save("split" + extension, part, {}, 7777);
    }
    EXPECT_EQ(scratch_.read("plain").size(), size);
    const Outcome outcome = scratch_.shell(
        "cmp whole.gz split.gz && gzip -dc whole.gz | cmp - plain && "
        "cmp whole.zst split.zst && zstd -dc whole.zst | cmp - plain");
    EXPECT_EQ(outcome.status, 0) << size << outcome.out << outcome.err;
  }
  EXPECT_THAT([&] { save("out.zip", ""); }, fails_with("as .zst or .gz"));
}

TEST_F(OutputTest, ReportsAFullDeviceAMissingFolderAndAClosedPipe) {
  EXPECT_THAT([] { open_output("/dev/full")->write(as_bytes("x")); }, fails_with("No space left"));
  EXPECT_THAT([&] { save("none/out", ""); }, fails_with("none/out: cannot create: No such file"));
  ASSERT_EQ(::mkfifo((scratch_ / "pipe").c_str(), 0600), 0);
  const int reader = ::open((scratch_ / "pipe").c_str(), O_RDONLY | O_NONBLOCK);
  const auto output = open_output(scratch_ / "pipe");
  ::close(reader);
  const auto earlier = std::signal(SIGPIPE, SIG_IGN);
  EXPECT_THROW(output->write(as_bytes("x")), OutputClosed);
  std::signal(SIGPIPE, earlier);
}

}  // namespace
}  // namespace jfr::test
