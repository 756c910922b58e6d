#include "analysis/profiles/stack_reader.hpp"

#include <absl/strings/match.h>
#include <re2/re2.h>

#include <array>

#include "libjfr/encoding/varint_runs.hpp"
#include "libjfr/model/java_names.hpp"

namespace jfr::profiles {
namespace {

FrameType frame_type(const Value& stored) {
  using enum FrameType;
  constexpr std::array<std::pair<std::string_view, FrameType>, 7> types{{{"Interpreted", interpreted},
                                                                         {"C1 compiled", c1},
                                                                         {"JIT compiled", compiled},
                                                                         {"Inlined", inlined},
                                                                         {"Native", native},
                                                                         {"C++", cpp},
                                                                         {"Kernel", kernel}}};
  std::string scratch;
  const std::string_view text = stored.text(scratch);
  const auto* found = std::ranges::find_if(types, [&](const auto& type) { return type.first == text; });
  return found == types.end() ? other : found->second;
}

std::size_t index_of(const Type& type, std::string_view name, bool wanted) {
  const Field* field = wanted ? type.field(name) : nullptr;
  return field != nullptr ? field->index : SIZE_MAX;
}

}  // namespace

// A hidden class is named for its address, and a lambda's also for its number: `A$$Lambda$7+0x0007f3c.1066376662`.
std::string stable_name(std::string name, bool across_runs) {
  if (absl::StrContains(name, "$$Lambda") || absl::StrContains(name, "LambdaForm$") || absl::StrContains(name, "0x")) {
    static const RE2 address(
        R"((\$\$Lambda|LambdaForm\$\w+)(?:[$./+](?:0x[0-9a-f]+|\d+))+|[./+]0x[0-9a-f]{8,}(?:[./]\d+)?)");
    RE2::GlobalReplace(&name, address, "\\1");
  }
  if (across_runs && (absl::StrContains(name, '$') || absl::StrContains(name, "Generated"))) {
    static const RE2 numbered(
        R"((jdk\.proxy|\$Proxy|Generated\w*?Accessor|CGLIB\$\$|\$\$_jvst|_\$\$_javassist_)[0-9a-f_]*\d[0-9a-f]*)");
    static const RE2 random(R"(((?:CGLIB\$|\$ByteBuddy|\$HibernateProxy|\$MockitoMock|ByGuice\$)\$)\w+)");
    RE2::GlobalReplace(&name, numbered, "\\1");
    RE2::GlobalReplace(&name, random, "\\1");
  }
  return name.empty() ? "[unknown]" : name;
}

std::uint32_t caller_in(const StackTable& table, std::uint32_t stack) {
  const auto is_plumbing = [&](std::uint32_t frame) {
    const std::string& name = table.name_of(frame);
    return name.starts_with("java.util.concurrent.locks.") || name.starts_with("java.util.concurrent.Semaphore") ||
           absl::StrContains(name, ".misc.Unsafe.park") || name.starts_with("java.lang.VirtualThread.") ||
           name.starts_with("java.lang.System$") || name.starts_with("jdk.internal.misc.VirtualThreads.");
  };
  const auto frames = table.stack(stack);
  const auto found = std::ranges::find_if_not(frames, is_plumbing);
  return found == frames.end() ? frames.back() : *found;
}

std::string without_numbers(std::string_view thread_name) {
  static const RE2 number(R"(\b[0-9a-f]{8}-[0-9a-f-]{27}\b|\b(?:0x)?[a-f]*\d[0-9a-f]*\b|\d+)");
  std::string name(thread_name);
  RE2::GlobalReplace(&name, number, "#");
  return name;
}

std::uint32_t StackReader::read_class(const Value& java_class) {
  if (java_class.is_null()) return no_frame;
  return table_.add_frame(stable_name(class_name(java_class), detail_.across_runs), FrameType::java_class);
}

std::uint32_t StackReader::read_thread(const Value& thread) {
  if (thread.is_null()) return no_frame;
  const std::string name = thread_label(thread);
  std::int64_t id = 0;
  if (detail_.threads == StackDetail::Threads::by_id) {
    id = thread.get("javaThreadId").integer();
    if (id <= 0) id = thread.get("osThreadId").integer();
  }
  return table_.add_frame(detail_.across_runs ? without_numbers(name) : name, FrameType::other, id);
}

void StackReader::read_stack(const Value& stack, std::vector<std::uint32_t>& frames) {
  const Value array = stack.get("frames");
  if (array.size() == 0 || detail_.depth == 0) return frames.push_back(table_.add_frame(std::string(no_stack)));
  const Field* method = array.type()->field("method");
  if (method != nullptr && method->pooled && !array.field()->pooled &&
      array.type()->fields.size() <= most_located_varints &&
      std::ranges::all_of(array.type()->fields, &Field::is_varint)) {
    read_plain_frames(array, *method, frames);
  } else {
    array.for_each_element([&](const Value& frame) { frames.push_back(read_frame(frame)); }, detail_.depth);
  }
  // The outermost frame that the writer kept is no root.
  if (array.size() < detail_.depth && stack.get("truncated").boolean()) {
    if (truncated_ == no_frame) truncated_ = table_.add_frame("[truncated]");
    frames.push_back(truncated_);
  }
}

// For frames that are integers and keys and nothing else, as every known writer's are.
void StackReader::read_plain_frames(const Value& array, const Field& method, std::vector<std::uint32_t>& frames) {
  const Type& type = *array.type();
  if (frame_type_ != &type) {
    frame_type_ = &type;
    recent_.assign(1 << recent_bits, {});
    sites_.clear();
  }
  const std::size_t line_index = index_of(type, "lineNumber", detail_.lines);
  const std::size_t type_index = index_of(type, "type", detail_.frame_types);
  const std::size_t field_count = type.fields.size();
  const std::size_t count = std::min(array.size(), detail_.depth);
  frames.resize(frames.size() + count);
  Bytes run = array.cursor().rest();
  VarintOffsets offsets;
  offsets[0] = 0;
  std::size_t first = 0;  // Of the frame, among the `located` varints at the start of `run`.
  std::size_t located = 0;
  std::size_t unlocated = count * field_count;
  for (std::uint32_t& frame : std::span(frames).last(count)) {
    if (first == located) {
      run = run.subspan(offsets[located]);
      located = unlocated <= most_located_varints ? unlocated : most_located_varints / field_count * field_count;
      locate_varints(run, located, offsets);
      unlocated -= located;
      first = 0;
    }
    const auto at = [&, first](std::size_t index) { return Cursor(run.subspan(offsets[first + index])); };
    first += field_count;
    const std::uint64_t key = at(method.index).varint();
    std::uint64_t rest = line_index < field_count ? at(line_index).varint() << 32 : 0;
    if (type_index < field_count) rest |= static_cast<std::uint32_t>(at(type_index).varint());
    Site& site = recent_[(key + (rest << 8) + (rest << 28)) * 0x9e3779b97f4a7c15 >> (64 - recent_bits)];
    if (site.method != key || site.line_and_type != rest || site.frame == no_frame) [[unlikely]] {
      const auto [known, is_new] = sites_.try_emplace({key, rest});
      if (Cursor again = at(0); is_new)
        known->second = read_frame(Value::read_element(array.chunk(), *array.field(), again));
      site = {key, rest, known->second};
    }
    frame = site.frame;
  }
}

std::uint32_t StackReader::read_frame(const Value& frame) {
  const std::int64_t line = detail_.lines ? std::max<std::int64_t>(0, frame.get("lineNumber").integer()) : 0;
  const FrameType type = detail_.frame_types ? frame_type(frame.get("type")) : FrameType::other;
  return table_.add_frame(name_of(frame.get("method")), type, line);
}

const std::string& StackReader::name_of(const Value& method) {
  const auto [known, is_new] = method_names_.try_emplace(method.constant());
  if (is_new || method.constant() == nullptr) {
    const std::string name = method.is_null()     ? ""
                             : detail_.parameters ? method_signature(method)
                                                  : method_name(method);
    known->second = stable_name(name, detail_.across_runs);
  }
  return known->second;
}

}  // namespace jfr::profiles
