#include "apps/batch/input_flags.hpp"

#include <sys/resource.h>

#include <new>

#include "apps/cli/messages.hpp"

namespace jfr::app {
namespace {

// A repository keeps all its chunk files open, and may have thousands.
void allow_many_open_files() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

void declare_input_flags(Flags& flags, InputOptions& options) {
  allow_many_open_files();
  flags.section("Input");
  flags.add_switch("--salvage", options.salvage, "Keep the sound parts of a damaged recording, and say what was lost");
  flags.add_switch("--repository", options.repository, "Read a folder of chunk files as one recording");
}

void warn_of_notes(const Input& input) {
  for (const std::string& note : input.notes()) warn(note);
}

void protect_input(const Input& input, OutputOptions& output) {
  output.permissions.restrict_to(input.permissions());
  for (const FileIdentity& file : input.files()) output.inputs.push_back(file);
}

const char* shortage_in(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return "out of memory; fewer --jobs need less";
  if (!std::string_view(error.what()).starts_with("pthread_create")) return nullptr;
  return "cannot start a thread, because memory or processes are limited; use --jobs 1";
}

std::string explain(const std::exception& error, const InputOptions& options) {
  if (const char* shortage = shortage_in(error)) return shortage;
  const bool damaged = dynamic_cast<const DamagedRecording*>(&error) != nullptr;
  return error.what() + std::string(damaged && !options.salvage ? "; --salvage keeps what is sound" : "");
}

}  // namespace jfr::app
