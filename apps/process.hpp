#pragma once

namespace jfr::app {

// First of all: makes the process end in success or a clear error, whatever descriptors and limits it was given.
void prepare_process();

}  // namespace jfr::app
