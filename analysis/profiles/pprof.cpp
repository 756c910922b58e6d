// The messages of https://github.com/google/pprof/blob/main/proto/profile.proto. A repeated field may be spread over a
// message, so the tables come first and the samples follow in blocks.

#include <array>
#include <protozero/pbf_writer.hpp>

#include "analysis/profiles/formats.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::profiles {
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
  duration_nanos,
  period_type,
  period,
  comment,
  default_sample_type
};
}

// A message whose fields, from 1 on, are these.
void add_numbers(pbf_writer& parent, protozero::pbf_tag_type tag, std::initializer_list<std::uint64_t> numbers) {
  pbf_writer message(parent, tag);
  protozero::pbf_tag_type field = 0;
  for (const std::uint64_t number : numbers) message.add_uint64(++field, number);
}

// The name and unit of the second value of each sample. The first is a count.
std::optional<std::pair<std::string, std::string>> amount_type(const Profile& profile) {
  const std::string unit = profile.unit == Unit::timespan ? "nanoseconds"
                           : profile.unit == Unit::bytes  ? "bytes"
                                                          : "count";
  switch (profile.request.kind) {
    case ProfileKind::cpu:
    case ProfileKind::wall: return {{profile.request.name, unit}};
    case ProfileKind::lock: return {{"delay", unit}};
    case ProfileKind::live: return {{profile.unit == Unit::bytes ? "inuse_space" : "inuse_objects", unit}};
    case ProfileKind::events:
      if (profile.request.weight_field.empty()) return std::nullopt;
      return {{profile.request.weight_field, unit}};
    default: return {{"alloc_space", unit}};
  }
}

class Tables {
 public:
  Tables(const Profile& profile, bool by_thread)
      : locations(profile.table->frames().size()), threads(locations.size()) {
    add_string("");
    add_sample_types(profile);
    add_origin(profile);
    thread_key = add_string("thread");

    // The table can have frames of sources that gave way, and those depend on the threads' timing.
    std::vector<std::uint32_t> frames;
    for (const Profile::Entry& entry : profile.entries) {
      profile.frames_of(entry.place, frames);
      for (const std::uint32_t frame : frames) locations[frame] = 1;
      if (entry.place.thread != no_frame) threads[entry.place.thread].name = 1;
    }
    std::uint32_t last_name = no_frame;
    std::uint64_t function = 0;
    for (const std::uint32_t frame : profile.table->sorted_frames()) {
      const std::string& name = profile.table->name_of(frame);
      const Frame& stored = profile.table->frames()[frame];
      if (threads[frame].name != 0)
        threads[frame] = {add_string(name), by_thread ? add_location(add_function('[' + name + ']'), 0) : 0};
      if (locations[frame] == 0) continue;
      if (std::exchange(last_name, stored.name) != stored.name) function = add_function(name);
      locations[frame] = add_location(function, stored.line);
    }
  }

  struct Thread {
    std::uint64_t name = 0;
    std::uint64_t location = 0;
  };

  std::string message;
  std::vector<std::uint64_t> locations;  // By frame.
  std::vector<Thread> threads;           // By frame.
  std::uint64_t thread_key = 0;

 private:
  void add_sample_types(const Profile& profile) {
    const std::uint64_t counted = add_string(profile.request.kind == ProfileKind::lock ? "contentions" : "samples");
    add_numbers(writer_, profile_tag::sample_type, {counted, add_string("count")});
    const auto type = amount_type(profile);
    if (!type) return;
    const std::uint64_t name = add_string(type->first);
    const std::uint64_t unit = add_string(type->second);
    add_numbers(writer_, profile_tag::sample_type, {name, unit});
    if (profile.period == 0) return;
    add_numbers(writer_, profile_tag::period_type, {name, unit});
    writer_.add_int64(profile_tag::period, profile.period);
    writer_.add_uint64(profile_tag::default_sample_type, counted);
  }

  void add_origin(const Profile& profile) {
    constexpr std::size_t most_recordings = 20;
    for (const std::string& line : profile.origin(most_recordings))
      writer_.add_uint64(profile_tag::comment, add_string(visible(line)));
    __int128_t duration = 0;
    for (const Coverage& covered : profile.recordings) duration += covered.nanos;
    writer_.add_int64(profile_tag::time_nanos, std::ranges::min(profile.recordings, {}, &Coverage::first).first);
    writer_.add_int64(profile_tag::duration_nanos,
                      static_cast<std::int64_t>(std::min<__int128_t>(duration, INT64_MAX)));
  }

  std::uint64_t add_function(const std::string& name) {
    add_numbers(writer_, profile_tag::function, {++functions_, add_string(name)});
    return functions_;
  }

  std::uint64_t add_location(std::uint64_t function, std::uint64_t line) {
    constexpr protozero::pbf_tag_type line_tag = 4;
    pbf_writer location(writer_, profile_tag::location);
    location.add_uint64(1, ++locations_);
    add_numbers(location, line_tag, {function, line});
    return locations_;
  }

  std::uint64_t add_string(const std::string& text) {
    writer_.add_string(profile_tag::string, text);
    return strings_++;
  }

  pbf_writer writer_{message};
  std::uint64_t strings_ = 0;
  std::uint64_t functions_ = 0;
  std::uint64_t locations_ = 0;
};

}  // namespace

void write_pprof(const Profile& profile, const GraphShape& shape, Output& output) {
  const Tables tables(profile, shape.by_thread);
  output.write(as_bytes(tables.message));

  const bool has_amount = amount_type(profile).has_value();
  write_entries(profile, !shape.reverse, output, [&](Buffer& out, const Profile::Entry& entry, auto frames) {
    constexpr protozero::pbf_tag_type label_tag = 3;
    thread_local std::string locations;
    thread_local std::string message;
    const Tables::Thread thread =
        entry.place.thread == no_frame ? Tables::Thread{} : tables.threads[entry.place.thread];
    locations.resize(std::max(locations.size(), (frames.size() + 1) * protozero::max_varint_length));
    char* end = locations.data();
    for (const std::uint32_t frame : frames) end += protozero::add_varint_to_buffer(end, tables.locations[frame]);
    if (thread.location != 0) end += protozero::add_varint_to_buffer(end, thread.location);
    message.clear();
    {
      pbf_writer parent(message);
      pbf_writer sample(parent, profile_tag::sample);
      sample.add_bytes(1, locations.data(), end - locations.data());
      const std::array values{profile.period > 0 ? entry.shown : entry.weight.events, entry.weight.amount};
      sample.add_packed_uint64(2, values.begin(), values.end() - (has_amount ? 0 : 1));
      if (thread.name != 0) add_numbers(sample, label_tag, {tables.thread_key, thread.name});
    }
    out.append(message);
  });
}

}  // namespace jfr::profiles
