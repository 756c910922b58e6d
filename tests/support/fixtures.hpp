#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tests/support/process.hpp"

namespace jfr::test {

// testdata/sample.jfr, quoted for the shell. tools/sample says what it holds.
std::string sample();

// What the JDK's own reader sees, by event type. JFR_JAVA_HOME names the JDK; by default it is the one on the path.
struct Digest {
  std::uint64_t count = 0;
  std::string hash;  // Of every value.

  bool operator==(const Digest&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Digest& digest) {
    return out << digest.count << ' ' << digest.hash;
  }
};
// A file that the JDK cannot read has a row whose name starts with "unreadable".
using Digests = std::map<std::string, Digest>;

enum class JdkReads : std::uint8_t { each_chunk_alone, whole_file };
// Starts one JVM for all the files.
std::vector<Digests> jdk_digests(const std::vector<std::filesystem::path>& files,
                                 JdkReads reads = JdkReads::each_chunk_alone);
// The command line of one of that JDK's programs, such as "jfr".
std::string jdk_program(const std::string& name);

using Row = std::vector<std::string>;
std::vector<Row> rows_of(const std::string& text, char separator);

// A public recording in the folder that JFR_CORPUS names.
struct CorpusFile {
  std::filesystem::path path;
  std::string format;     // Such as "0.9" or "2.0+2.1".
  std::string container;  // "none", "gzip", "lz4" or "zip".
  bool damaged = false;
  std::map<std::string, std::uint64_t> counts;  // Of the event types that occur.
};
// Empty if JFR_CORPUS is not set; the test then skips.
std::vector<CorpusFile> corpus();

}  // namespace jfr::test
