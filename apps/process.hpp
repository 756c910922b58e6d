#pragma once

namespace jfr::app {

// First of all: makes the process end in success or a clear error, whatever descriptors and limits it was given.
void prepare_process();
// Needs no library to have been initialised.
void handle_lack_of_memory();

}  // namespace jfr::app
