#include <iostream>
#include <jfr/jfr.hpp>

using namespace std::chrono_literals;

struct Load {
  jfr::Timestamp startTime;
  float machineTotal;
};
JFR_EVENT(Load, "jdk.CPULoad", startTime, machineTotal);

int main(int argc, char** argv) try {
  if (argc != 3) throw jfr::Error("usage: before_overload IN OUT");
  jfr::Recording recording(argv[1], {.reread = true});

  // Events are not stored in the order of time, so the first in the file need not be the earliest.
  std::optional<jfr::Timestamp> overload;
  recording.on<Load>([&](const Load& load) {
    if (load.machineTotal > 0.95 && (!overload || load.startTime < *overload)) overload = load.startTime;
  });
  recording.run();
  if (!overload) throw jfr::Error("the machine's load never passes 0.95");

  const jfr::WriteReport report = recording.write(argv[2], [&](const jfr::Event& event) {
    const jfr::Timestamp time = event.start_time();
    return *overload - 10s <= time && time <= *overload;
  });
  std::cerr << "kept " << report.kept << " events\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
