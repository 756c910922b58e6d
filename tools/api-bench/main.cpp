// Times the C++ API. ApiBench.java does the same with the JDK's reader, and prints the same line.

#include <iostream>

#include "tools/api-bench/fields.hpp"

namespace {

struct Thread {
  std::int64_t javaThreadId;
};
JFR_STRUCT(Thread, javaThreadId);

struct Frame {};
JFR_STRUCT(Frame);

struct Stack {
  jfr::Array<Frame> frames;
};
JFR_STRUCT(Stack, frames);

struct Sample {
  Thread sampledThread;
  Stack stackTrace;
};
JFR_EVENT(Sample, "jdk.ExecutionSample", sampledThread, stackTrace);

void read_samples(jfr::Recording& recording, bool typed) {
  std::uint64_t samples = 0;
  std::uint64_t thread_ids = 0;
  std::uint64_t frames = 0;
  const auto add = [&](std::int64_t thread_id, std::size_t frame_count) {
    ++samples;
    thread_ids += thread_id;
    frames += frame_count;
  };
  if (typed) {
    recording.on<Sample>(
        [&](const Sample& sample) { add(sample.sampledThread.javaThreadId, sample.stackTrace.frames.size()); });
  } else {
    recording.on("jdk.ExecutionSample", [&](const jfr::Event& sample) {
      add(sample.get<std::int64_t>("sampledThread", "javaThreadId").value_or(0),
          sample.at("stackTrace", "frames").size());
    });
  }
  recording.run();
  std::cout << "samples " << samples << " thread-ids " << thread_ids << " frames " << frames << '\n';
}

void add_untyped_handler(jfr::Handlers& handlers, Totals& totals) {
  handlers.on_any([&totals](const jfr::Event& event) {
    ++totals.events;
    for (const jfr::View& field : event) totals.add(field);
  });
}

void read_fields(jfr::Recording& recording, bool typed) {
  const auto merge = [](Totals& total, const Totals& part) {
    total.events += part.events;
    total.texts += part.texts;
    total.objects += part.objects;
    total.ints += part.ints;
  };
  const auto totals = recording.run_parallel<Totals>(typed ? add_typed_handlers : add_untyped_handler, merge);
  std::cout << "events " << totals.events << " texts " << totals.texts << " objects " << totals.objects << " ints "
            << totals.ints << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != 3 || (words[0] != "samples" && words[0] != "fields") ||
      (words[1] != "typed" && words[1] != "untyped")) {
    throw jfr::Error("usage: api-bench samples|fields typed|untyped IN");
  }
  jfr::Recording recording(words[2]);
  (words[0] == "samples" ? read_samples : read_fields)(recording, words[1] == "typed");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
