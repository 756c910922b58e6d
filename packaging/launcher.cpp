// The archive's bin/jfr-tool. A program's loader is named by an absolute path, so this static one starts the real
// program through the loader and the libraries that came with it, wherever they were unpacked.

#include <sys/auxv.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  std::error_code error;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): unlike /proc/self/exe, this is there in an empty root.
  const auto self = std::filesystem::canonical(reinterpret_cast<const char*>(getauxval(AT_EXECFN)), error);
  const std::string libraries = self.parent_path().parent_path() / "lib/jfr-tool";
  const std::string loader = libraries + "/loader";
  const std::string program = libraries + "/jfr-tool";
  // The loader takes a colon in a folder's name for a separator, and expands this to the program's folder.
  std::vector<const char*> arguments{loader.c_str(), "--inhibit-cache", "--library-path", "$ORIGIN", program.c_str()};
  arguments.insert(arguments.end(), argv + 1, argv + argc + 1);
  execv(loader.c_str(), const_cast<char**>(arguments.data()));
  std::perror(("jfr-tool: error: link to this program, do not copy it out of its folder: " + loader).c_str());
  return 2;
}
