#pragma once

namespace jfr::app {

// From now on Ctrl-C does not end the program, but makes interrupted() true until it is forgotten.
void catch_interrupts();
bool interrupted();
void forget_interrupt();

}  // namespace jfr::app
