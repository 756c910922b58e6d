#include <iostream>
#include <jfr/jfr.hpp>
#include <map>

using Counts = std::map<std::int64_t, int>;

int main(int argc, char** argv) try {
  if (argc != 2) throw jfr::Error("usage: count_samples_parallel IN");

  const auto samples = jfr::Recording(argv[1]).run_parallel<Counts>(
      [](jfr::Handlers& handlers, Counts& mine) {
        handlers.on("jdk.ExecutionSample", [&mine](const jfr::Event& sample) {
          if (const auto thread = sample.get<std::int64_t>("sampledThread", "javaThreadId")) ++mine[*thread];
        });
      },
      [](Counts& total, const Counts& part) {
        for (const auto& [thread, count] : part) total[thread] += count;
      });

  for (const auto& [thread, count] : samples) std::cout << thread << ' ' << count << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
