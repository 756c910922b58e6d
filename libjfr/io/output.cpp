#include "libjfr/io/output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "libjfr/io/atomic_file.hpp"
#include "libjfr/io/compressed_output.hpp"
#include "libjfr/io/file.hpp"
#include "libjfr/io/text_file.hpp"

namespace jfr {
namespace {

// A pipe, a device or standard output, where nothing can be taken back.
class DirectOutput final : public Output {
 public:
  explicit DirectOutput(File file) : file_(std::move(file)) { file_.widen_pipe(); }

  void write(std::span<const Bytes> pieces) override { file_.write(pieces); }
  void commit() override { file_.check_written(); }

 private:
  File file_;
};

class DiscardingOutput final : public Output {
 public:
  void write(std::span<const Bytes> /*pieces*/) override {}
  bool can_patch() const override { return true; }
  void patch(std::uint64_t /*offset*/, Bytes /*bytes*/) override {}
  void commit() override {}
};

bool is_standard_output(const struct stat& status) {
  struct stat standard{};
  return ::fstat(STDOUT_FILENO, &standard) == 0 && identity_of(standard) == identity_of(status);
}

std::unique_ptr<Output> open_uncompressed(const std::filesystem::path& path, OutputOptions options) {
  const std::string name = path == "-" ? "standard output" : path.string();
  struct stat status{};
  if ((path == "-" ? ::fstat(STDOUT_FILENO, &status) : ::stat(path.c_str(), &status)) != 0) {
    if (errno != ENOENT) throw_system_error(name, "create");
    return atomic_file(path, options);
  }
  if (std::find(options.inputs.begin(), options.inputs.end(), identity_of(status)) != options.inputs.end())
    throw Error(name + ": it is also an input, and an input is never overwritten; choose another output");
  if (was_read_as_text(status))
    throw Error(name + ": this run reads it as a key, rules, a list or a script; choose another output");
  const bool standard = is_standard_output(status);
  if (S_ISREG(status.st_mode) && !standard) {
    if (!options.replaces) refuse_to_replace(name);
    options.permissions.restrict_to(permissions_of(status));
    return atomic_file(path, options);
  }
  File file = standard ? File::duplicate(STDOUT_FILENO, name) : File::open(path, O_WRONLY);
  if (options.binary && ::isatty(file.descriptor()) != 0)
    throw Error(name + " is a terminal, and the output is binary; name a file, or pipe it on");
  return std::make_unique<DirectOutput>(std::move(file));
}

}  // namespace

void Output::patch(std::uint64_t /*offset*/, Bytes /*bytes*/) { throw Error("this output cannot be patched"); }

std::unique_ptr<Output> open_output(const std::filesystem::path& path, const OutputOptions& options) {
  const Compression compression = compression_for(path);
  if (compression == Compression::none) return open_uncompressed(path, options);
  OutputOptions binary = options;
  binary.binary = true;
  return compressed_output(open_uncompressed(path, std::move(binary)), compression);
}

std::unique_ptr<Output> discarding_output() { return std::make_unique<DiscardingOutput>(); }

}  // namespace jfr
