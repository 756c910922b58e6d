#pragma once

// Include this before Highway. JFR_BEST_TARGET(function) is then the version of a function, compiled through
// foreach_target.h, that suits this processor. HWY_DYNAMIC_DISPATCH does the same, but needs libhwy.so, and Debian's
// calibrates a timer when it is loaded: 3 ms of every run, which is a third of the time for a small recording.

#ifdef __x86_64__

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3)
#define HWY_WANT_AVX3_DL
#define HWY_COMPILE_ALL_ATTAINABLE
#ifndef JFR_WIDEST_VECTOR  // In bits. Tests lower it.
#define JFR_WIDEST_VECTOR 512
#endif
#define JFR_BEST_TARGET(function)                                                 \
  (JFR_WIDEST_VECTOR >= 512 && ::jfr::has_avx512() ? HWY_CHOOSE_AVX3_DL(function) \
   : JFR_WIDEST_VECTOR >= 256 && ::jfr::has_avx2() ? HWY_CHOOSE_AVX2(function)    \
                                                   : &HWY_STATIC_DISPATCH(function))

namespace jfr {

inline bool has_avx2() {
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
}

// That of Ice Lake and Zen 4, which can look up any ASCII byte in one step.
inline bool has_avx512() {
  return has_avx2() && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
         __builtin_cpu_supports("avx512vbmi2");
}

}  // namespace jfr

#else

#define HWY_COMPILE_ONLY_STATIC
#define JFR_BEST_TARGET(function) (&HWY_STATIC_DISPATCH(function))

#endif
