#pragma once

#include "apps/cli/flags.hpp"
#include "apps/shell/interpreter.hpp"

// What the shell's commands do. Each takes the rest of its line.
namespace jfr::app::shell {

// Sets the flags, and returns the other words. Throws with the command's usage unless there are from `least` to `most`.
std::vector<std::string> parse(Interpreter& shell, std::string_view command, std::string_view rest, std::size_t least,
                               std::size_t most, const Flags& flags = {});
[[noreturn]] void fail_with_usage(std::string_view command);

void open(Interpreter& shell, std::string_view rest);
void sessions(Interpreter& shell, std::string_view rest);
void use(Interpreter& shell, std::string_view rest);
void close(Interpreter& shell, std::string_view rest);
void info(Interpreter& shell, std::string_view rest);

void show(Interpreter& shell, std::string_view rest);
void view(Interpreter& shell, std::string_view rest);
void metadata(Interpreter& shell, std::string_view rest);
void chunks(Interpreter& shell, std::string_view rest);
void chunk(Interpreter& shell, std::string_view rest);
void constants(Interpreter& shell, std::string_view rest);

void set(Interpreter& shell, std::string_view rest);
void unset(Interpreter& shell, std::string_view rest);
void vars(Interpreter& shell, std::string_view rest);
void invalidate(Interpreter& shell, std::string_view rest);
void echo(Interpreter& shell, std::string_view rest);

void script(Interpreter& shell, std::string_view rest);
void record(Interpreter& shell, std::string_view rest);

// A query with its references replaced, and the recording that it is about. It may start with a query variable.
std::pair<std::string, std::shared_ptr<Session>> expand_query(Interpreter& shell, std::string_view text);

}  // namespace jfr::app::shell
