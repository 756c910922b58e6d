// Outputs on a file system that behaves as NFS does. This program's own versions of four system calls stand in for it.

#include "libjfr/io/output.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>

#include "tests/support/process.hpp"

namespace {

struct {
  bool mounted = false;
  int sync_error = 0;
  int close_error = 0;
  int syncs = 0;
} nfs;

int fail_with(int error) {
  errno = error;
  return -1;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved ones.
extern "C" int open(const char* path, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  const bool unnamed = (flags & O_TMPFILE) == O_TMPFILE;
  const mode_t mode = unnamed || (flags & O_CREAT) != 0 ? va_arg(arguments, mode_t) : 0;
  va_end(arguments);
  if (nfs.mounted && unnamed) return fail_with(EOPNOTSUPP);
  return static_cast<int>(::syscall(SYS_openat, AT_FDCWD, path, flags, mode));
}

// An open file is only renamed, and so can still be linked.
extern "C" int unlink(const char* path) noexcept {
  if (!nfs.mounted) return ::unlinkat(AT_FDCWD, path, 0);
  return std::rename(path, std::filesystem::path(path).replace_filename(".nfs0001").c_str());
}

extern "C" int fdatasync(int /*descriptor*/) {
  ++nfs.syncs;
  return nfs.sync_error != 0 ? fail_with(nfs.sync_error) : 0;
}

extern "C" int close(int descriptor) {
  const int result = static_cast<int>(::syscall(SYS_close, descriptor));
  return nfs.close_error != 0 ? fail_with(nfs.close_error) : result;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace jfr::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class NetworkOutput : public testing::Test {
 protected:
  void TearDown() override { nfs = {}; }

  static void write_to(const std::filesystem::path& path) {
    const auto output = open_output(path);
    output->write(as_bytes("whole"));
    output->commit();
  }

  Scratch scratch_;
};

TEST_F(NetworkOutput, AFileIsSyncedBeforeItGetsItsName) {
  write_to(scratch_ / "local");
  EXPECT_EQ(nfs.syncs, 0);
  nfs.mounted = true;
  write_to(scratch_ / "remote");
  EXPECT_EQ(nfs.syncs, 1);
  EXPECT_EQ(scratch_.read("remote"), "whole");
}

TEST_F(NetworkOutput, AFailedSyncLeavesNoFile) {
  nfs = {.mounted = true, .sync_error = ENOSPC};
  EXPECT_THAT([&] { write_to(scratch_ / "out"); }, ThrowsMessage<Error>(HasSubstr("No space left")));
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "out"));
}

TEST_F(NetworkOutput, AFailedCloseFailsTheRunAndKeepsTheOldFile) {
  scratch_.write("out", "old");
  nfs.close_error = EDQUOT;
  EXPECT_THAT([&] { write_to(scratch_ / "out"); }, ThrowsMessage<Error>(HasSubstr("quota")));
  EXPECT_THAT([&] { write_to("/dev/zero"); }, ThrowsMessage<Error>(HasSubstr("quota")));
  nfs = {};
  EXPECT_EQ(scratch_.read("out"), "old");
}

}  // namespace
}  // namespace jfr::test
