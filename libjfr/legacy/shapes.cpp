#include "libjfr/legacy/shapes.hpp"

#include <absl/strings/ascii.h>

#include <map>
#include <vector>

#include "libjfr/legacy/names.hpp"

namespace jfr::legacy {
namespace {

using enum Conversion;
using Renames = std::map<std::string_view, std::string_view>;

std::string_view renamed(const Renames& renames, std::string_view name) {
  const auto found = renames.find(name);
  return found == renames.end() ? name : found->second;
}

}  // namespace

std::span<const FieldRule> field_rules(std::string_view type_name) {
  // async-profiler's reader takes the order of the core types and of profiling events for granted.
  static const std::map<std::string_view, std::vector<FieldRule>> rules{
      {"java.lang.Class",
       {{"classLoader", "loaderClass", class_loader},
        {"name"},
        {"package", "name", package},
        {"modifiers", "modifiers", modifiers}}},
      {"jdk.types.Method",
       {{"type", "class"},
        {"name"},
        {"descriptor", "signature"},
        {"modifiers", "modifiers", modifiers},
        {"hidden", "hidden", copy, no_flag}}},
      {"jdk.types.StackFrame",
       {{"method"}, {"lineNumber", "line", copy, no_position}, {"bytecodeIndex", "bci", copy, no_position}}},
      {"jdk.types.StackTrace", {{"truncated", "truncated", copy, no_flag}, {"frames", "frames", frames}}},

      {"jdk.ActiveRecording",
       {{"id"},
        {"name"},
        {"destination"},
        {"maxAge"},
        {"maxSize"},
        {"recordingStart", "startTime"},
        {"recordingDuration", "duration"}}},
      {"jdk.ActiveSetting",
       {{"id", "id", setting_id},
        {"name", "enabled", setting_name},
        {"value", "enabled", setting_value},
        {"label", "name"},
        {"withStackTrace", "stacktrace"}}},
      {"jdk.ClassLoad",
       {{"loadedClass"},
        {"definingClassLoader", "definingClassLoader", class_loader},
        {"initiatingClassLoader", "initiatingClassLoader", class_loader}}},
      {"jdk.ClassUnload", {{"unloadedClass"}, {"definingClassLoader", "definingClassLoader", class_loader}}},
      {"jdk.CompilationFailure", {{"failureMessage", "failure"}}},
      {"jdk.EvacuationFailed", {{"gcId"}, {"evacuationFailed", "data"}}},
      {"jdk.FileRead", {{"path"}, {"bytesRead"}, {"endOfFile", "bytesRead", end_of_input}}},
      {"jdk.FileWrite", {{"path"}}},
      {"jdk.JavaErrorThrow", {{"message"}}},
      {"jdk.JavaExceptionThrow", {{"message"}}},
      {"jdk.JavaMonitorEnter", {{"monitorClass", "klass"}}},
      {"jdk.JavaMonitorWait", {{"monitorClass", "klass"}}},
      {"jdk.MetaspaceAllocationFailure", {{"classLoader", "classLoader", class_loader}}},
      {"jdk.MetaspaceOOM", {{"classLoader", "classLoader", class_loader}}},
      {"jdk.PromotionFailed", {{"gcId"}, {"promotionFailed", "data"}}},
      {"jdk.SocketRead",
       {{"host"}, {"address"}, {"port"}, {"timeout"}, {"bytesRead"}, {"endOfStream", "bytesRead", end_of_input}}},
      {"jdk.SocketWrite", {{"host"}, {"address"}, {"port"}}},
      {"jdk.ThreadPark",
       {{"parkedClass", "klass"}, {"timeout", "timeout", nanoseconds}, {"until", "until", copy, no_time}}},
  };
  const auto found = rules.find(type_name);
  return found == rules.end() ? std::span<const FieldRule>() : found->second;
}

std::string field_name(const Field& field) {
  static const Renames renames{
      {"allocRegionsUsedAfter", "allocationRegionsUsedAfter"},
      {"allocRegionsUsedBefore", "allocationRegionsUsedBefore"},
      {"class", "objectClass"},
      {"compileID", "compileId"},
      {"desc", "description"},
      {"javalangthread", "thread"},
      {"new_value", "newValue"},
      {"nmetodCodeSize", "nmethodCodeSize"},
      {"nmetodsSize", "nmethodsSize"},
      {"old_value", "oldValue"},
      {"sweepIndex", "sweepId"},
  };
  if (field.name == "stacktrace" && field.content == stack_trace_content) return "stackTrace";
  return identifier(renamed(renames, field.name));
}

std::string pool_type_name(std::string_view old_name) {
  if (old_name == "Class") return "java.lang.Class";
  return "jdk.types." + identifier(old_name == "NARROW_OOP_MODE" ? "NarrowOopMode" : old_name);
}

std::string struct_type_name(const Field& field) {
  static const Renames by_fields{
      {"capacity used reserved", "MetaspaceSizes"},
      {"committed used reserved", "MetaspaceSizes"},
      {"objectCount firstSize smallestSize totalSize", "CopyFailed"},
      {"start committedEnd committedSize reservedEnd reservedSize", "VirtualSpace"},
      {"start end used size", "ObjectSpace"},
  };
  std::string names;
  for (const Field& member : field.structure->fields) names.append(names.empty() ? "" : " ").append(member.name);
  const auto known = by_fields.find(names);

  std::string name = field.name == "frames" ? "StackFrame" : identifier(field.name);
  if (known != by_fields.end()) name = known->second;
  name.front() = absl::ascii_toupper(name.front());
  return "jdk.types." + name;
}

}  // namespace jfr::legacy
