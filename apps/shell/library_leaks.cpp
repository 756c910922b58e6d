// libedit 3.1 never frees its copies of the name and help text of a function that we add to it.
#ifdef __SANITIZE_ADDRESS__
extern "C" const char* __lsan_default_suppressions() { return "leak:wcsdup\n"; }
extern "C" const char* __lsan_default_options() { return "print_suppressions=0"; }
#endif
