#include "libjfr/legacy/names.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "libjfr/encoding/abseil_text.hpp"

namespace jfr::legacy {
namespace {

using Synonym = std::pair<std::string_view, std::string_view>;

constexpr std::string_view hotspot = "http://www.oracle.com/hotspot/";

// An event's name is its folder's pattern around the words of its last segment, unless `=` gives another.
struct Folder {
  std::string_view path;
  std::string_view pattern;
  std::string_view events;
};

constexpr Folder folders[] = {
    {"jdk/java", "*",
     "file_read file_write socket_read socket_write x509_certificate error_throw=JavaErrorThrow "
     "exception_throw=JavaExceptionThrow"},
    {"jdk/java/statistics", "*", "throwables=ExceptionStatistics"},
    {"jfr-info/recordings", "Active*", "recording recording_setting=ActiveSetting data_loss=DataLoss"},
    {"jvm/java", "*",
     "thread_start thread_end thread_park thread_sleep object_alloc_in_new_TLAB object_alloc_outside_TLAB "
     "old_object=OldObjectSample monitor_enter=JavaMonitorEnter monitor_wait=JavaMonitorWait"},
    {"jvm/java/statistics", "*Statistics", "class_loading thread_allocation threads=JavaThreadStatistics"},
    {"jvm/os", "*", "initial_environment_variable system_process information=OSInformation"},
    {"jvm/os/memory", "*", "physical_memory"},
    {"jvm/os/processor", "*",
     "cpu_information cpu_load cpu_tsc=CPUTimeStampCounter context_switch_rate=ThreadContextSwitchRate"},
    {"jvm/vm", "*", "initial_system_property info=JVMInformation"},
    {"jvm/vm/class", "Class*", "load unload"},
    {"jvm/vm/code_cache", "CodeCache*", "config full stats"},
    {"jvm/vm/code_sweeper", "CodeSweeper*", "config stats sweep=SweepCodeCache"},
    {"jvm/vm/compiler", "Compiler*", "config phase stats compilation=Compilation failure=CompilationFailure"},
    {"jvm/vm/flag", "*Flag", "boolean double int long string uint ulong"},
    {"jvm/vm/gc/collector", "*",
     "garbage_collection g1_garbage_collection old_garbage_collection parold_garbage_collection "
     "young_garbage_collection"},
    {"jvm/vm/gc/configuration", "GC*Configuration",
     "heap survivor tlab gc=GCConfiguration young_generation=YoungGenerationConfiguration"},
    {"jvm/vm/gc/detailed", "*",
     "allocation_requiring_gc concurrent_mode_failure evacuation_failed evacuation_info object_count "
     "object_count_after_gc promotion_failed"},
    {"jvm/vm/gc/heap", "*", "metaspace_summary ps_summary=PSHeapSummary summary=GCHeapSummary"},
    {"jvm/vm/gc/metaspace", "Metaspace*",
     "allocation_failure chunk_free_list_summary gc_threshold out_of_memory=MetaspaceOOM"},
    {"jvm/vm/gc/phases", "GCPhase*", "pause pause_level_1 pause_level_2 pause_level_3"},
    {"jvm/vm/gc/reference", "GCReference*", "statistics"},
    {"jvm/vm/prof", "*", "execution_sample execution_sampling_info=ExecutionSampling"},
    {"jvm/vm/runtime", "*", "execute_vm_operation shutdown thread_dump"},
};

// The words that take more than a capital letter.
constexpr Synonym spellings[] = {
    {"alloc", "Allocation"},
    {"config", "Configuration"},
    {"cpu", "CPU"},
    {"gc", "GC"},
    {"info", "Information"},
    {"parold", "ParallelOld"},
    {"stats", "Statistics"},
    {"tlab", "TLAB"},
    {"uint", "UnsignedInt"},
    {"ulong", "UnsignedLong"},
    {"vm", "VM"},
};

constexpr Synonym category_levels[] = {
    {"class", "Class Loading"}, {"java", "Java Application"},      {"os", "Operating System"},
    {"prof", "Profiling"},      {"recordings", "Flight Recorder"}, {"vm", "Java Virtual Machine"},
};

// Events that have since moved to another category, under paths that give today's.
constexpr Synonym moved_events[] = {
    {"java/old_object", "vm/prof/"},
    {"java/x509_certificate", "java_development_kit/security/"},
};

constexpr Synonym relations[] = {
    {"jvm/java/monitor/address", "JavaMonitorAddress"},
    {"jvm/vm/code_sweeper/id", "SweepId"},
    {"jvm/vm/compiler/id", "CompileId"},
    {"jvm/vm/gc/id", "GcId"},
};

constexpr std::string_view java_keywords =
    " _ abstract assert boolean break byte case catch char class const continue default do double else enum extends "
    "false final finally float for goto if implements import instanceof int interface long native new null package "
    "private protected public return short static strictfp super switch synchronized this throw throws transient "
    "true try void volatile while ";

std::optional<std::string_view> look_up(std::span<const Synonym> table, std::string_view word) {
  const auto found = std::find_if(table.begin(), table.end(), [&](const Synonym& row) { return row.first == word; });
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

// Leaves out empty parts.
std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : absl::StrSplit(for_abseil(text), separator, absl::SkipEmpty()))
    parts.push_back(from_abseil(part));
  return parts;
}

std::string capitalised_words(std::string_view segment, std::string_view separator) {
  std::string text;
  for (const std::string_view word : split(segment, '_')) {
    if (!text.empty()) text += separator;
    const std::size_t start = text.size();
    text += look_up(spellings, word).value_or(word);
    text[start] = absl::ascii_toupper(text[start]);
  }
  return text;
}

std::optional<std::string> hotspot_event_name(std::string_view path) {
  constexpr std::string_view changed = "_changed";
  if (path.starts_with("jvm/vm/flag/") && path.ends_with(changed)) {
    const auto flag = hotspot_event_name(path.substr(0, path.rfind(changed)));
    return flag && flag->ends_with("Flag") ? std::optional(*flag + "Changed") : std::nullopt;
  }
  const std::size_t slash = path.rfind('/');
  const std::string_view segment = path.substr(slash + 1);
  for (const Folder& folder : folders) {
    if (folder.path != path.substr(0, slash)) continue;
    for (const std::string_view event : split(folder.events, ' ')) {
      const auto sides = split(event, '=');
      if (sides.front() != segment) continue;
      if (sides.size() > 1) return std::string(sides.back());
      return std::string(folder.pattern).replace(folder.pattern.find('*'), 1, capitalised_words(segment, ""));
    }
  }
  return std::nullopt;
}

}  // namespace

std::string event_name(std::string_view producer, std::string_view path) {
  const std::string uri = std::string(producer).append(producer.ends_with('/') ? "" : "/").append(path);
  if (uri.starts_with(hotspot)) {
    if (const auto name = hotspot_event_name(std::string_view(uri).substr(hotspot.size()))) return "jdk." + *name;
  }
  return dotted_name(uri);
}

std::vector<std::string> event_category(std::string_view path) {
  path = look_up(moved_events, path).value_or(path);
  std::vector<std::string> levels;
  for (const std::string_view segment : split(path.substr(0, path.rfind('/') + 1), '/')) {
    const auto level = look_up(category_levels, segment);
    levels.push_back(level ? std::string(*level) : capitalised_words(segment, " "));
  }
  return levels;
}

std::string dotted_name(std::string_view uri) {
  std::vector<std::string_view> parts = split(uri, '/');
  if (parts.size() > 1 && parts.front().ends_with(':')) {
    std::vector<std::string_view> host = split(parts[1], '.');
    std::erase(host, "www");
    parts.erase(parts.begin(), parts.begin() + 2);
    parts.insert(parts.begin(), host.rbegin(), host.rend());
  }
  std::string name;
  for (const std::string_view part : parts) name.append(name.empty() ? "" : ".").append(identifier(part));
  return name.empty() ? identifier(name) : name;
}

std::string identifier(std::string_view text) {
  std::string name(text);
  std::replace_if(name.begin(), name.end(), [](char byte) { return !absl::ascii_isalnum(byte) && byte != '$'; }, '_');
  if (name.empty() || absl::ascii_isdigit(name.front())) name.insert(name.begin(), '_');
  static const absl::flat_hash_set<std::string> keywords =
      absl::StrSplit(for_abseil(java_keywords), ' ', absl::SkipEmpty());
  if (keywords.contains(name)) name += '_';
  return name;
}

std::string relation_name(std::string_view uri) {
  const auto name = uri.starts_with(hotspot) ? look_up(relations, uri.substr(hotspot.size())) : std::nullopt;
  return name ? std::string("jdk.types.").append(*name) : dotted_name(uri);
}

}  // namespace jfr::legacy
