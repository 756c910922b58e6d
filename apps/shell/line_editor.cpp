#include "apps/shell/line_editor.hpp"

#include <fmt/core.h>
#include <histedit.h>

#include <clocale>

#include "apps/shell/folders.hpp"
#include "apps/shell/interrupt.hpp"
#include "apps/shell/result_options.hpp"
#include "apps/shell/words.hpp"

namespace jfr::app {
namespace {

constexpr int history_size = 2000;

// Of a sorted list, in whole characters.
std::string_view common_start(const std::vector<std::string>& choices) {
  const std::string_view first = choices.front();
  std::size_t size = std::ranges::mismatch(first, choices.back()).in1 - first.begin();
  while (size > 0 && size < first.size() && (first[size] & 0xc0) == 0x80) --size;
  return first.substr(0, size);
}

void list(const std::vector<std::string>& choices) {
  const std::size_t width = std::ranges::max(choices, {}, &std::string::size).size() + 2;
  const std::size_t columns = std::max<std::size_t>(terminal_width() / width, 1);
  const std::size_t rows = (choices.size() + columns - 1) / columns;
  for (std::size_t row = 0; row < rows; ++row) {
    std::string line;
    for (std::size_t at = row; at < choices.size(); at += rows) line += fmt::format("{:{}}", choices[at], width);
    fmt::print("\n{}", trimmed(line));
  }
  fmt::print("\n");
}

}  // namespace

LineEditor::LineEditor(Workspace& workspace)
    : workspace_(workspace), history_file_(state_folder() / "history"), history_(history_init()) {
  std::setlocale(LC_CTYPE, "C.UTF-8");
  HistEvent event;
  history(history_, &event, H_SETSIZE, history_size);
  history(history_, &event, H_SETUNIQUE, 1);
  history(history_, &event, H_LOAD, history_file_.c_str());

  editor_ = el_init("jfr-tool", stdin, stdout, stderr);
  el_set(editor_, EL_CLIENTDATA, this);
  el_set(editor_, EL_EDITOR, "emacs");
  el_set(editor_, EL_SIGNAL, 1);
  el_set(editor_, EL_HIST, history, history_);
  el_set(editor_, EL_PROMPT, +[](EditLine* editor) { return of(editor).prompt_.data(); });
  el_set(
      editor_, EL_ADDFN, "complete", "Complete a word",
      +[](EditLine* editor, int /*key*/) { return of(editor).complete_at_cursor(); });
  for (const auto& [key, action] : {std::pair{"^I", "complete"},
                                    {"^R", "em-inc-search-prev"},
                                    {"^W", "ed-delete-prev-word"},
                                    {R"(\e[3~)", "ed-delete-next-char"},
                                    {R"(\e[1~)", "ed-move-to-beg"},
                                    {R"(\e[4~)", "ed-move-to-end"},
                                    {R"(\e[1;5D)", "ed-prev-word"},
                                    {R"(\e[1;5C)", "em-next-word"}}) {
    el_set(editor_, EL_BIND, key, action, nullptr);
  }
  el_source(editor_, nullptr);
}

LineEditor::~LineEditor() {
  el_end(editor_);
  history_end(history_);
}

LineEditor& LineEditor::of(EditLine* editor) {
  void* self = nullptr;
  el_get(editor, EL_CLIENTDATA, &self);
  return *static_cast<LineEditor*>(self);
}

std::optional<std::string> LineEditor::read(const std::string& prompt) {
  prompt_ = prompt;
  forget_interrupt();
  // Before the prompt shows, or a key pressed at once would meet the terminal's own editing.
  el_set(editor_, EL_PREP_TERM, 1);
  int count = 0;
  const char* typed = el_gets(editor_, &count);
  if (typed == nullptr) {
    fmt::print("{}\n", interrupted() ? "^C" : "");
    std::fflush(stdout);
    return interrupted() ? std::optional<std::string>("") : std::nullopt;
  }
  std::fflush(stdout);
  std::string line(trimmed(typed));
  if (!line.empty()) remember(line);
  return line;
}

// Saved at once, so that a closed terminal loses nothing. The shell works as well without a place for it.
void LineEditor::remember(const std::string& line) {
  HistEvent event;
  history(history_, &event, H_ENTER, line.c_str());
  std::error_code ignored;
  std::filesystem::create_directories(history_file_.parent_path(), ignored);
  history(history_, &event, H_SAVE, history_file_.c_str());
}

unsigned char LineEditor::complete_at_cursor() {
  const LineInfo* line = el_line(editor_);
  const Completion completion = complete(workspace_, std::string(line->buffer, line->cursor));
  if (completion.choices.empty()) return CC_REFRESH_BEEP;
  const std::string addition(common_start(completion.choices).substr(completion.typed));
  if (!addition.empty()) el_insertstr(editor_, addition.c_str());
  if (!addition.empty() || completion.choices.size() == 1) return CC_REFRESH;
  list(completion.choices);
  return CC_REDISPLAY;
}

}  // namespace jfr::app
