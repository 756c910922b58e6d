#include <iostream>
#include <jfr/jfr.hpp>
#include <map>

struct Thread {
  std::int64_t javaThreadId;
};
JFR_STRUCT(Thread, javaThreadId);

struct Sample {
  std::optional<Thread> thread;
};
JFR_EVENT(Sample, "jdk.ExecutionSample", (thread, "sampledThread"));

int main(int argc, char** argv) try {
  if (argc != 2) throw jfr::Error("usage: count_samples IN");
  std::map<std::int64_t, int> samples;

  jfr::Recording recording(argv[1]);
  recording.on<Sample>([&](const Sample& sample) {
    if (sample.thread) ++samples[sample.thread->javaThreadId];
  });
  recording.run();

  for (const auto& [thread, count] : samples) std::cout << thread << ' ' << count << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
