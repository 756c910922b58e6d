// The shell on a real pseudo-terminal.

#include <absl/strings/str_split.h>
#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "tests/apps/query/querying.hpp"

namespace jfr::test {
namespace {

class Terminal {
 public:
  Terminal(const Scratch& folder, const std::string& arguments) {
    const std::string command = "cd " + shell_quoted(folder.path()) +
                                " && TERM=xterm HOME=$PWD XDG_STATE_HOME=$PWD/state exec " +
                                shell_quoted(binary_dir() / "jfr-tool") + " " + arguments;
    winsize size{24, 100};
    child_ = ::forkpty(&terminal_, nullptr, nullptr, &size);
    if (child_ != 0) return;
    ::execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
    ::_exit(127);
  }
  Terminal(const Terminal&) = delete;
  ~Terminal() {
    if (child_ > 0 && ::kill(child_, SIGKILL) == 0) ::waitpid(child_, nullptr, 0);
    ::close(terminal_);
  }

  void type(std::string_view keys) const { ASSERT_EQ(::write(terminal_, keys.data(), keys.size()), std::ssize(keys)); }

  // What is shown up to and including `text`; with no text, up to the end. Throws if that does not come.
  std::string until(const std::string& text) {
    constexpr int patience = 60'000;
    while (text.empty() || unread_.find(text) == std::string::npos) {
      pollfd ready{terminal_, POLLIN};
      std::array<char, 4096> bytes{};
      const bool answered = ::poll(&ready, 1, patience) == 1;
      const ssize_t count = answered ? ::read(terminal_, bytes.data(), bytes.size()) : 0;
      if (answered && count <= 0 && text.empty()) return unread_;
      if (count <= 0) throw std::runtime_error("'" + text + "' did not come after: " + unread_);
      unread_.append(bytes.data(), count);
    }
    std::string shown = unread_.substr(0, unread_.find(text) + text.size());
    unread_.erase(0, shown.size());
    return shown;
  }

  // Once the program waits, as it does by the time a person presses a key. libedit misses a signal between two reads.
  void interrupt() const {
    for (char state = 'R'; state == 'R' || state == 'D'; ::usleep(1000)) {
      std::string skipped;
      state = 0;
      std::ifstream("/proc/" + std::to_string(child_) + "/stat") >> skipped >> skipped >> state;
    }
    type("\x03");
  }

  // Types a line at the prompt, and returns all up to the next one.
  std::string enter(const std::string& keys) {
    type(keys + "\r");
    return until("\njfr> ");
  }

  int exit_status() {
    until("");
    int status = -1;
    ::waitpid(std::exchange(child_, 0), &status, 0);
    return status;
  }

 private:
  int terminal_ = -1;
  pid_t child_ = 0;
  std::string unread_;
};

TEST_F(Querying, ShellCompletesCommandsTypesFieldsAndOperators) {
  Terminal terminal(folder, "shell");
  terminal.until("jfr> ");
  EXPECT_THAT(terminal.enter("ope\ti\t"), HasSubstr("Opened in.jfr"));
  EXPECT_THAT(terminal.enter("ev\tshop.R\t[eventT\th\t/javaN\t='web-1'] | gro\tthread/gr\t/na\t)"),
              testing::ContainsRegex("main +20"));
  EXPECT_THAT(terminal.enter("Query | decorateByT\tReq\t, fie\tstat\t) | max\b\b\bsum($dec\t) --fo\tcs\t"),
              HasSubstr("sum,count"));
  EXPECT_THAT(terminal.enter("Request[starts_w\tur\t, 'x')] | cou\t"), testing::ContainsRegex("count\r\n-+\r\n +0"));
  terminal.type("ExecutionSample/stackTrace/frames/\t");
  EXPECT_THAT(terminal.until("type"), testing::ContainsRegex("bytecodeIndex +lineNumber +method"));
}

TEST_F(Querying, ShellEditsLinesAndRemembersThem) {
  {
    Terminal terminal(folder, "shell in.jfr");
    terminal.until("jfr> ");
    EXPECT_THAT(terminal.enter("cho größe\x01"
                               "e"),
                HasSubstr("\ngröße\r\n"));
    terminal.type("\x04");
    EXPECT_EQ(terminal.exit_status(), 0);
  }
  Terminal terminal(folder, "shell");
  terminal.until("jfr> ");
  EXPECT_THAT(terminal.enter("\x1b[A"), HasSubstr("\ngröße\r\n"));
}

TEST_F(Querying, CtrlCCancelsAQueryOrALineButNotTheShell) {
  Terminal terminal(folder, "shell in.jfr");
  terminal.until("jfr> ");
  // The output is far more than the terminal holds, so the query is still running.
  terminal.type("events --format json\r");
  terminal.until("startTime");
  terminal.interrupt();
  terminal.until("Cancelled");
  terminal.until("jfr> ");
  terminal.type("nonsense");
  terminal.until("nonsense");
  terminal.interrupt();
  terminal.until("jfr> ");
  EXPECT_THAT(terminal.enter("Query | count()"), HasSubstr("80"));
  terminal.type("quit\r");
  EXPECT_EQ(terminal.exit_status(), 0);
}

TEST_F(Querying, TablesFitTheTerminal) {
  for (const char* query : {"Request", "'Request | select(url, stackTrace, duration, bytes)'", "events/jdk.G1*"}) {
    const std::string shown = Terminal(folder, std::string("query in.jfr --limit 5 ") + query).until("");
    EXPECT_THAT(shown, HasSubstr("s"));
    for (const auto line : absl::StrSplit(shown, "\r\n")) {
      EXPECT_LE(std::ranges::count_if(line, [](char byte) { return (byte & 0xc0) != 0x80; }), 100) << line;
    }
  }
}

}  // namespace
}  // namespace jfr::test
