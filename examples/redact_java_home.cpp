#include <iostream>
#include <jfr/filters/redact.hpp>

using jfr::filters::Verdict;

int main(int argc, char** argv) try {
  if (argc != 3) throw jfr::Error("usage: redact_java_home IN OUT");
  jfr::Recording recording(argv[1]);

  jfr::filters::redact(recording, argv[2], [](const jfr::View& field, const jfr::Event& event) {
    const bool is_home = event.type_name() == "jdk.InitialSystemProperty" && field.name() == "value" &&
                         event.get<std::string_view>("key") == "java.home";
    return is_home ? Verdict::mask() : Verdict::keep();
  });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
