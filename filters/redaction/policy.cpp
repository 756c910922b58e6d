#include "jfr/filters/policy.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <map>

#include "filters/text/characters.hpp"
#include "filters/text/value_shapes.hpp"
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
constexpr std::size_t largest_rule_file_in_mib = 16;

std::string checked_code_glob(std::string glob) {
  if (glob.empty() || !all_are(glob, [](char c) { return is_name_char(c) || is_non_ascii(c) || is_one_of(c, "*?$/"); }))
    throw Error(fmt::format("'{}' is no glob for a package or a class, such as com.acme.*", glob));
  while (glob.size() > 1 && glob.ends_with('.')) glob.pop_back();
  return glob;
}

// Also without no-break spaces, and the byte-order marks of files that were joined.
std::string_view without_blanks(std::string_view line) {
  Span visible{line.size(), 0};
  for (std::size_t at = 0; at < line.size();) {
    utf8proc_int32_t code = 0;
    const auto size =
        utf8proc_iterate(as_bytes(line).data() + at, static_cast<utf8proc_ssize_t>(line.size() - at), &code);
    const std::size_t end = at + std::max<utf8proc_ssize_t>(size, 1);
    const utf8proc_category_t category = utf8proc_category(code);
    if (category != UTF8PROC_CATEGORY_ZS && category != UTF8PROC_CATEGORY_CF && category != UTF8PROC_CATEGORY_CC)
      visible = {std::min(visible.begin, at), end};
    at = end;
  }
  return visible.empty() ? std::string_view() : visible.of(line);
}

std::string_view without_quotes(std::string_view value) {
  for (const auto& [open, close] : {std::pair<std::string_view, std::string_view>("\"", "\""),
                                    {"'", "'"},
                                    {"`", "`"},
                                    {"\u201c", "\u201d"},
                                    {"\u2018", "\u2019"}})
    if (value.size() > open.size() + close.size() && value.starts_with(open) && value.ends_with(close))
      return Span{open.size(), value.size() - close.size()}.of(value);
  return value;
}

// A line may be the value, or hold it as a spreadsheet, a script or a settings file does. Nothing tells which, so each
// reading goes, unless it is a fragment so short or usual that it would take other text with it.
std::vector<std::string> readings_of(std::string_view line) {
  std::vector<std::string> readings{std::string(line)};
  const auto add = [&](std::string_view value) {
    const bool is_fragment = value.size() < 4 || (value.size() < 6 && is_quantity(value)) ||
                             is_among(value, {"true", "false", "null", "none"});
    if (!is_fragment && std::ranges::find(readings, value) == readings.end()) readings.emplace_back(value);
  };
  if (without_quotes(line) != line) readings.emplace_back(without_quotes(line));
  const std::string_view cell = line.substr(0, line.find_last_not_of(",;\t") + 1);
  add(without_quotes(cell));
  const std::string_view pair = cell.substr(cell.starts_with("export ")                            ? 7
                                            : cell.starts_with("set ") || cell.starts_with("SET ") ? 4
                                                                                                   : 0);
  const std::size_t sign = skip(pair, skip(pair, 0, is_name_char), is_blank);
  if (sign > 0 && (char_at(pair, sign) == '=' || has_at(pair, sign, ": ")))
    add(without_quotes(without_blanks(pair.substr(sign + 1))));
  return readings;
}

}  // namespace

Policy::Policy(std::string_view name) : name_(name) {
  if (name != "none") rule_files_.push_back({built_in_rules(name), name_, true});
}

std::string Policy::built_in_rules(std::string_view name) {
  if (name == "none") return built_in_file("base");
  if (name == "secrets") return built_in_file("base") + built_in_file("secrets");
  if (name == "strict" || name == "sealed") return built_in_rules("secrets") + built_in_file(name);
  throw Error(fmt::format("there is no policy '{}'; choose secrets, strict, sealed or none", name));
}

Policy& Policy::without(std::string id) {
  if (std::ranges::find(removed_rules_, id) == removed_rules_.end()) removed_rules_.push_back(std::move(id));
  return *this;
}

Policy& Policy::keep_code(std::string glob) {
  kept_code_.push_back(checked_code_glob(std::move(glob)));
  return *this;
}

Policy& Policy::hide_code(std::string glob) {
  hidden_code_.push_back(checked_code_glob(std::move(glob)));
  return *this;
}

Policy& Policy::add_rule_file(const std::filesystem::path& file) {
  return add_rules(read_text(File::open(file, O_RDONLY), largest_rule_file_in_mib), file.string());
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
  values_.push_back({std::move(value)});
  value_origins_.emplace_back();
  return *this;
}

Policy& Policy::remove_listed(const std::filesystem::path& file) {
  const std::string text = read_text(File::open(file, O_RDONLY), largest_file_in_mib);
  const std::size_t count_before = values_.size();
  std::string scratch;
  std::size_t number = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find_first_of("\r\n", at), text.size());
    const std::string_view line = Span{at, end}.of(text);
    std::string origin = fmt::format("{}:{}", file.string(), ++number);
    // A value in another encoding would match nothing, and so leak.
    if (contains(line, '\0') || StoredString{StringEncoding::utf8, as_bytes(line)}.text(scratch) != line)
      throw Error(origin + ": this is not UTF-8; save the file in that encoding");
    if (const std::string_view value = without_blanks(line); !value.empty()) {
      values_.push_back(readings_of(value));
      value_origins_.push_back(std::move(origin));
    }
    at = end + (has_at(text, end, "\r\n") ? 2 : 1);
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
