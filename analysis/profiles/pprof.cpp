// The messages of https://github.com/google/pprof/blob/main/proto/profile.proto. A repeated field may be spread over a
// message, so the tables come first and the samples follow in blocks.

#include <array>
#include <numeric>
#include <protozero/pbf_writer.hpp>

#include "analysis/profiles/stack_blocks.hpp"

namespace jfr {
namespace {

using protozero::pbf_writer;

namespace profile_tag {
enum : protozero::pbf_tag_type {
  sample_type = 1,
  sample,
  mapping,
  location,
  function,
  string,
  time_nanos = 9,
  duration_nanos
};
}

class TableWriter {
 public:
  explicit TableWriter(std::string& message) : profile_(message) { add_string(""); }

  void add_sample_type(const char* type, const char* unit) {
    add_numbers(profile_tag::sample_type, {add_string(type), add_string(unit)});
  }

  void add_function(std::uint64_t id, const std::string& name) {
    const std::uint64_t text = add_string(name);
    add_numbers(profile_tag::function, {id, text});
  }

  void add_location(std::uint64_t id, std::uint64_t function, std::uint64_t line) {
    constexpr protozero::pbf_tag_type line_tag = 4;
    pbf_writer location(profile_, profile_tag::location);
    location.add_uint64(1, id);
    pbf_writer source(location, line_tag);
    source.add_uint64(1, function);
    source.add_uint64(2, line);
  }

  void add_time(std::int64_t start, std::int64_t duration) {
    profile_.add_int64(profile_tag::time_nanos, start);
    profile_.add_int64(profile_tag::duration_nanos, duration);
  }

 private:
  std::uint64_t add_string(const std::string& text) {
    profile_.add_string(profile_tag::string, text);
    return strings_++;
  }

  // A message whose fields, from 1 on, are these.
  void add_numbers(protozero::pbf_tag_type tag, std::initializer_list<std::uint64_t> numbers) {
    pbf_writer message(profile_, tag);
    protozero::pbf_tag_type field = 0;
    for (const std::uint64_t number : numbers) message.add_uint64(++field, number);
  }

  pbf_writer profile_;
  std::uint64_t strings_ = 0;
};

bool counts_samples(ProfileKind kind) { return kind == ProfileKind::cpu || kind == ProfileKind::wall; }

// Returns each frame's location id.
std::vector<std::uint32_t> put_tables(std::string& message, const Profile& profile) {
  TableWriter tables(message);
  if (profile.kind == ProfileKind::lock) {
    tables.add_sample_type("contentions", "count");
    tables.add_sample_type("delay", "nanoseconds");
  } else {
    tables.add_sample_type("samples", "count");
    if (profile.kind == ProfileKind::alloc) tables.add_sample_type("alloc_space", "bytes");
  }
  tables.add_time(profile.start_nanos, profile.duration_nanos);

  const auto sort_key = [&](std::uint32_t frame) {
    return std::tie(profile.functions[profile.frames[frame].function], profile.frames[frame].line);
  };
  std::vector<std::uint32_t> sorted(profile.frames.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::sort(sorted.begin(), sorted.end(), [&](auto left, auto right) { return sort_key(left) < sort_key(right); });

  std::vector<std::uint32_t> ids(sorted.size());
  std::uint64_t functions = 0;
  for (std::uint32_t index = 0; index < sorted.size(); ++index) {
    const Profile::Frame& frame = profile.frames[sorted[index]];
    if (index == 0 || profile.frames[sorted[index - 1]].function != frame.function) {
      tables.add_function(++functions, profile.functions[frame.function]);
    }
    ids[sorted[index]] = index + 1;
    tables.add_location(index + 1, functions, frame.line);
  }
  return ids;
}

}  // namespace

void write_pprof(const Profile& profile, Output& output) {
  std::string tables;
  const std::vector<std::uint32_t> location_ids = put_tables(tables, profile);
  output.write(as_bytes(tables));

  write_stacks(profile, output, [&](Buffer& out, const Profile::Stack& stack) {
    thread_local std::string locations;
    thread_local std::string message;
    locations.resize(std::max(locations.size(), stack.frames.size() * protozero::max_varint_length));
    char* end = locations.data();
    for (const std::uint32_t frame : stack.frames) end += protozero::add_varint_to_buffer(end, location_ids[frame]);
    message.clear();
    {
      pbf_writer parent(message);
      pbf_writer sample(parent, profile_tag::sample);
      sample.add_bytes(1, locations.data(), end - locations.data());
      const std::array values{stack.weight.events, stack.weight.amount};
      sample.add_packed_uint64(2, values.begin() + (counts_samples(profile.kind) ? 1 : 0), values.end());
    }
    out.append(message);
  });
}

}  // namespace jfr
