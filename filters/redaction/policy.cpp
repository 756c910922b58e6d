#include "jfr/filters/policy.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "filters/text/characters.hpp"
#include "jfr/detail/stored_string.hpp"
#include "jfr/error.hpp"
#include "libjfr/io/text_file.hpp"

namespace jfr::filters {
namespace {

std::string built_in_file(std::string_view stem) {
  static const std::map<std::string_view, std::string_view> files{
#include "policies.inc"
  };
  return std::string(files.at(stem));
}

constexpr std::size_t shortest_key = 16;
constexpr std::size_t largest_key_in_mib = 1;
constexpr std::size_t largest_file_in_mib = 1024;

}  // namespace

Policy::Policy(std::string_view name) : name_(name) {
  if (name != "none") rule_files_.push_back({built_in_rules(name), name_, true});
}

std::string Policy::built_in_rules(std::string_view name) {
  if (name == "secrets") return built_in_file("secrets");
  if (name == "strict") return built_in_file("secrets") + built_in_file("identities");
  if (name == "none") return "# The policy `none` has no rules.\n";
  throw Error(fmt::format("there is no policy '{}'; choose secrets, strict or none", name));
}

Policy& Policy::add_rule_file(const std::filesystem::path& file) {
  return add_rules(read_text(File::open(file, O_RDONLY), largest_file_in_mib), file.string());
}

Policy& Policy::add_rules(std::string toml, std::string origin) {
  rule_files_.push_back({std::move(toml), std::move(origin)});
  return *this;
}

Policy& Policy::redact(std::string path, Replacement replacement) {
  fields_.emplace_back(std::move(path), std::move(replacement));
  return *this;
}

Policy& Policy::remove(std::string value) {
  if (value.empty()) throw Error("a value to remove cannot be empty");
  values_.push_back(std::move(value));
  return *this;
}

Policy& Policy::remove_listed(const std::filesystem::path& file) {
  const std::string text = read_text(File::open(file, O_RDONLY), largest_file_in_mib);
  const std::size_t count_before = values_.size();
  std::string scratch;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find_first_of("\r\n", at), text.size());
    const std::string_view line = Span{at, end}.of(text);
    // A value in another encoding would match nothing, and so leak.
    if (line.find('\0') != std::string_view::npos ||
        StoredString{StringEncoding::utf8, as_bytes(line)}.text(scratch) != line) {
      throw Error(fmt::format("{}:{}: this is not UTF-8; save the file in that encoding", file.string(),
                              1 + std::count(text.data(), text.data() + at, '\n')));
    }
    if (const Span value = trimmed(text, {at, end}); !value.empty()) values_.emplace_back(value.of(text));
    at = end + 1;
  }
  if (values_.size() == count_before) throw Error(file.string() + ": it lists no values; write one on each line");
  return *this;
}

Policy& Policy::set_key(std::string key) {
  if (key.size() < shortest_key)
    throw Error("a pseudonym key needs at least 16 bytes; make one with 'openssl rand -hex 32'");
  key_ = std::move(key);
  return *this;
}

Policy& Policy::read_key(const std::filesystem::path& file) {
  std::string key = read_text_or_binary(File::open(file, O_RDONLY), largest_key_in_mib);
  key.resize(key.find_last_not_of("\r\n") + 1);
  try {
    return set_key(std::move(key));
  } catch (const Error& error) {
    throw Error(file.string() + ": " + error.what());
  }
}

}  // namespace jfr::filters
