// usage: write_seeds chunks|legacy
// Prints that fuzzer's first input.

#include <iostream>

#include "tests/fuzz/seed_recordings.hpp"

int main(int argc, char** argv) {
  const bool legacy = argc > 1 && std::string_view(argv[1]) == "legacy";
  std::cout << (legacy ? jfr::fuzz::legacy_recording() : jfr::fuzz::modern_recording());
}
