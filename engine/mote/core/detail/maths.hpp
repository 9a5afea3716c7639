#pragma once

// Scalar maths, atomics and a fixed-size array that work both in kernels and in CPU loops.

#include <cfloat>
#include <cstdint>

#include <mote/core/vector.hpp>

#ifdef __CUDA_ARCH__
#define MOTE_UNROLL _Pragma("unroll")
#define MOTE_KEEP_ROLLED _Pragma("unroll 1")
#else
#define MOTE_UNROLL
#define MOTE_KEEP_ROLLED
#endif

namespace mote {

/// A fixed-size array for device code, which may not call the members of std::array.
template <class T, int Size>
struct FixedArray {
    T items[Size];  // NOLINT(modernize-avoid-c-arrays)

    MOTE_HOST_DEVICE T& operator[](int index) { return items[index]; }
    MOTE_HOST_DEVICE const T& operator[](int index) const { return items[index]; }
};

/// `min_of` and `max_of` return the smaller and the larger value, in one instruction on both CPU and GPU. If
/// either argument is NaN, they return `b`.
template <class T>
MOTE_HOST_DEVICE T min_of(T a, T b) {
    return a < b ? a : b;
}
template <class T>
MOTE_HOST_DEVICE T max_of(T a, T b) {
    return a > b ? a : b;
}

/// Returns 1 / sqrt(x). On a GPU this is one instruction, accurate to two units in the last place (ULP);
/// rsqrtf spends three more on denormals.
MOTE_HOST_DEVICE inline float inverse_sqrt(float x) {
#ifdef __CUDA_ARCH__
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return 1 / sqrtf(x);
#endif
}

MOTE_HOST_DEVICE inline bool is_finite(float x) {
    return fabsf(x) <= FLT_MAX;
}
MOTE_HOST_DEVICE inline bool is_finite(Vec3 v) {
    return is_finite(v.x) && is_finite(v.y) && is_finite(v.z);
}

/// Returns the index of the lowest set bit. `bits` must not be zero.
MOTE_HOST_DEVICE inline std::uint32_t lowest_set_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
    return static_cast<std::uint32_t>(__ffs(static_cast<int>(bits)) - 1);
#else
    return static_cast<std::uint32_t>(__builtin_ctz(bits));
#endif
}

/// Returns the number of zeros before the highest set bit. `bits` must not be zero.
MOTE_HOST_DEVICE inline int leading_zeros(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
    return __clzll(static_cast<long long>(bits));
#else
    return __builtin_clzll(bits);
#endif
}

/// Atomically replaces `*slot`, and returns what it held. The thread that gets a value also sees everything
/// that the thread which left it had written.
// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it
MOTE_HOST_DEVICE inline std::uint32_t atomic_hand_over(std::uint32_t* slot, std::uint32_t value) {
#ifdef __CUDA_ARCH__
    std::uint32_t before = 0;
    asm volatile("atom.acq_rel.gpu.exch.b32 %0, [%1], %2;" : "=r"(before) : "l"(slot), "r"(value) : "memory");
    return before;
#else
    return __atomic_exchange_n(slot, value, __ATOMIC_ACQ_REL);
#endif
}

/// Atomically adds `value` to `*sum`, and returns the previous sum.
template <class Unsigned>
MOTE_HOST_DEVICE Unsigned atomic_add(Unsigned* sum, Unsigned value) {
#ifdef __CUDA_ARCH__
    return atomicAdd(sum, value);
#else
    return __atomic_fetch_add(sum, value, __ATOMIC_RELAXED);
#endif
}

/// Atomically raises `*peak` to `value`. It reads `*peak` first, so that nearly all threads skip the atomic.
template <class Unsigned>
MOTE_HOST_DEVICE void atomic_max(Unsigned* peak, Unsigned value) {
#ifdef __CUDA_ARCH__
    if (value > __ldcg(peak)) atomicMax(peak, value);
#else
    Unsigned seen = __atomic_load_n(peak, __ATOMIC_RELAXED);
    while (value > seen &&
           !__atomic_compare_exchange_n(peak, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
}

}  // namespace mote
