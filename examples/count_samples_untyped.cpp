#include <iostream>
#include <jfr/jfr.hpp>
#include <map>

int main(int argc, char** argv) try {
  if (argc != 2) throw jfr::Error("usage: count_samples_untyped IN");
  std::map<std::int64_t, int> samples;

  for (const jfr::Event& sample : jfr::Recording(argv[1]).events("jdk.ExecutionSample")) {
    if (const auto thread = sample.get<std::int64_t>("sampledThread", "javaThreadId")) ++samples[*thread];
  }

  for (const auto& [thread, count] : samples) std::cout << thread << ' ' << count << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
