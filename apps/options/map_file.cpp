#include "apps/options/map_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "apps/batch/discovery.hpp"
#include "apps/batch/output_names.hpp"
#include "apps/cli/messages.hpp"
#include "filters/logs/encodings.hpp"
#include "filters/text/characters.hpp"
#include "filters/text/pseudonym_log.hpp"
#include "libjfr/io/text_file.hpp"
#include "libjfr/model/scalars.hpp"
#include "libjfr/pipeline/parallel_for.hpp"

namespace jfr::app {
namespace {

constexpr std::string_view format_name = "jfr-tool map";
constexpr int format_version = 1;
constexpr std::size_t largest_map_in_mib = 16 << 10;

void put_line(Buffer& out, std::string_view pseudonym, std::string_view original) {
  out.append(R"({"pseudonym":)");
  put_json_string(out, pseudonym);
  out.append(R"(,"original":)");
  if (filters::is_utf8(original))
    put_json_string(out, original);
  else
    put_json_string(out, filters::from_latin1(original));
  out.append("}\n");
}

}  // namespace

void MapFile::declare(Flags& flags) {
  flags.add_text("--map", "FILE", path_,
                 "Write what each pseudonym stands for, for 'jfr-tool reveal'; keep it to yourself");
}

std::shared_ptr<filters::PseudonymLog> MapFile::begin(bool force) {
  if (!path_) return nullptr;
  if (path_ == "-") throw UsageError("--map needs a file, which only you can read");
  replaces_ = force;
  if (std::filesystem::exists(std::filesystem::symlink_status(*path_)) && (!force || is_recording_file(*path_)))
    throw UsageError(
        fmt::format("{} exists, and may be all that can reveal an earlier copy; give the map another name{}", *path_,
                    force ? "" : ", or add --force"));
  // The copy is of little use without its map, so this must not fail after the copy is written.
  const std::filesystem::path folder = std::filesystem::absolute(*path_).parent_path();
  if (access(folder.c_str(), W_OK) != 0) throw UsageError(fmt::format("cannot write the map in {}", folder.string()));
  return log_ = std::make_shared<filters::PseudonymLog>();
}

void MapFile::keep_apart_from(const std::string& output) const {
  if (!path_ || output.empty()) return;
  if (lies_in(*path_, output))
    throw UsageError(fmt::format("the map would go out with {}; give --map a place of its own", output));
}

void MapFile::write(OutputOptions options, std::size_t threads) const {
  if (!path_) return;
  options.permissions.mode = 0600;
  options.replaces = replaces_;
  const auto output = open_output(*path_, options);
  output->write(as_bytes(nlohmann::ordered_json{{"format", format_name}, {"version", format_version}}.dump() + '\n'));
  std::size_t next = 0;
  parallel_in_order(threads, [&]() -> OrderedWork {
    if (next == filters::PseudonymLog::part_count) return nullptr;
    return [&, part = next++] {
      const auto lines = std::make_shared<Buffer>();
      log_->take_part(part, std::bind_front(put_line, std::ref(*lines)));
      return [&output, lines] { output->write(lines->bytes()); };
    };
  });
  output->commit();
  report(fmt::format("Wrote the map {}. Do not send it along.", *path_));
}

bool MapFile::starts_map(std::string_view head) {
  // A part of one, or one that was printed in another layout, gives as much away.
  const auto has_key = [&](std::string_view key) { return filters::contains(head, fmt::format("\"{}\"", key)); };
  return has_key(format_name) || (has_key("pseudonym") && has_key("original"));
}

std::vector<std::pair<std::string, std::string>> MapFile::read(const std::string& path) {
  const std::string text = read_text(File::open(path, O_RDONLY), largest_map_in_mib);
  std::vector<std::pair<std::string, std::string>> entries;
  bool has_header = false;
  std::size_t number = 0;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find('\n', at), text.size());
    ++number;
    const std::string_view line = filters::trimmed(text, {at, end}).of(text);
    if (line.empty()) continue;
    const auto object =
        nlohmann::json::parse(filters::contains(line, '{') ? without_byte_order_mark(line) : "", nullptr, false);
    const auto is_text = [&](const char* key) { return object.contains(key) && object[key].is_string(); };
    // Maps may be joined, as `cat` does.
    if (is_text("format") && object["format"] == format_name) {
      if (!object.contains("version") || object["version"] != format_version)
        throw Error(path + ": a newer jfr-tool wrote this map");
      has_header = true;
    } else if (has_header && is_text("pseudonym") && is_text("original") &&
               !object["pseudonym"].get_ref<const std::string&>().empty()) {
      entries.emplace_back(object["pseudonym"], object["original"]);
    } else {
      throw Error(fmt::format("{}:{}: this is no line of a map that --map wrote", path, number));
    }
  }
  if (!has_header) throw Error(path + ": this is no map that --map wrote");
  return entries;
}

}  // namespace jfr::app
