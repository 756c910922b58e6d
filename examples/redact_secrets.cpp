#include <iostream>
#include <jfr/filters/redact.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) throw jfr::Error("usage: redact_secrets IN OUT");
  jfr::Recording recording(argv[1]);

  auto policy = jfr::filters::Policy::secrets();
  policy.redact(R"(jdk.InitialSystemProperty[key="java.home"]/value)");
  const auto report = jfr::filters::redact(recording, argv[2], policy);

  for (const auto& row : report.replaced) std::cerr << row.place << ": " << row.count << '\n';
  for (const auto& warning : report.warnings) std::cerr << "warning: " << warning << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
