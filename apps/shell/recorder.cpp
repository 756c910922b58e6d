#include "apps/shell/recorder.hpp"

#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <fmt/core.h>

#include <filesystem>

#include "apps/shell/words.hpp"

namespace jfr::app {

namespace fs = std::filesystem;

void Recorder::start(const std::string& path, Workspace& workspace) {
  if (!path_.empty()) throw Error(fmt::format("already recording to {}", path_));
  if (fs::is_regular_file(path) && fs::file_size(path) > 0) {
    throw Error(fmt::format("{} exists and is kept; remove it, or record to another name", path));
  }
  // What is typed can be as secret as the history, which only its owner may read.
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, S_IRWXU);
  if (S_ISREG(file_.emplace(descriptor, path, "write").status().st_mode)) ::fchmod(descriptor, S_IRWXU);
  path_ = path;
  add("#!/usr/bin/env -S jfr-tool script");
  add_variables(workspace.scope(true), nullptr, "--global ");
  for (const auto& session : workspace.sessions()) {
    add(fmt::format("open {} --alias {}", in_quotes(fs::absolute(session->path).lexically_normal().string()),
                    in_quotes(session->alias)));
    add_variables(workspace.scope(true), session.get(), "--global ");
    add_variables(session->variables, nullptr, "");
    add_variables(session->variables, session.get(), "");
  }
  if (workspace.sessions().size() > 1) add("use " + in_quotes(workspace.current()->alias));
}

// Those whose query is about this session; for null, the plain values.
void Recorder::add_variables(const Variables& variables, const Session* about, std::string_view option) {
  for (const auto& [name, variable] : variables) {
    if (variable.is_query() != (about != nullptr) || variable.session.lock().get() != about) continue;
    const Scalar& scalar = variable.scalar;
    std::string value = scalar.value.value.index() == 0 ? "null" : scalar.text;
    if (std::holds_alternative<std::string>(scalar.value.value)) value = in_quotes(scalar.text);
    if (variable.is_query()) value = variable.query;
    add(fmt::format("set {}{} = {}", option, name,
                    absl::StrReplaceAll(value, {{"\n", R"(\n)"}, {"\r", R"(\r)"}, {"${", R"(\${)"}})));
  }
}

void Recorder::add(std::string_view line) {
  if (path_.empty()) return;
  // What was text at the prompt, as in Outer$1, must not become a script's argument.
  std::string text;
  for (; !line.empty(); line.remove_prefix(1)) {
    if (reference_size(line, true) != reference_size(line, false)) text += '\\';
    text += line.front();
  }
  try {
    file_->write(as_bytes(text + '\n'));
    file_->check_written();
  } catch (const Error&) {
    stop();
    throw;
  }
}

void Recorder::stop() {
  if (std::exchange(path_, "").empty()) throw Error("nothing is being recorded");
  file_.reset();
}

}  // namespace jfr::app
