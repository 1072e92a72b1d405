// CUDA's threads, shared memory, barriers, shuffles, votes and atomics, with the same meaning on the CPU. There, one
// core runs a whole block: as a plain loop, or as fibres if its threads ever wait for each other.
#pragma once

#include "vector.cuh"

// pragma_parser/shared_guards.cpp puts these around a declaration of shared variables, and `host_block` in place of its
// `__shared__`. On the CPU that moves the variables before a page that faults, and an overrun cannot reach the heap.
#ifdef __CUDACC__
#define host_block __shared__
#define PRAGMATTE_BEGIN_SHARED(type)
#define PRAGMATTE_END_SHARED
#define PRAGMATTE_NAME_SHARED(type, name)
#else
#define __shared__ thread_local
#define host_block
#define PRAGMATTE_BEGIN_SHARED(type) struct type {
// clang-format off
#define PRAGMATTE_END_SHARED };
// clang-format on
#define PRAGMATTE_NAME_SHARED(type, name) thread_local auto& name = ::pragmatte::fibres::shared<type>().name;
#endif

namespace pragmatte {

#ifdef __CUDACC__

using ::__shfl_down_sync;
using ::__shfl_sync;
using ::__shfl_up_sync;
using ::__shfl_xor_sync;

PRAGMATTE_INLINE void* dynamic_shared_memory()
{
    extern __shared__ __align__(16) char host_shared_bytes[];
    return host_shared_bytes;
}

#else

struct dim3 {
    uint x, y, z;
};

static __thread dim3 threadIdx, blockIdx, blockDim, gridDim;
constexpr int warpSize = 32;

namespace fibres {

/// These three are the host's, in host/cpu/fibres.h.
struct Count {
    int threads, holding;
};

struct Meeting {
    const uint64_t* values;
    uint lanes;
};

struct Services {
    void (*run_block)(int threads, void (*body)(const void* data, int thread), const void* data);
    Count (*meet_block)(bool predicate);
    Meeting (*meet_warp)(uint mask, uint64_t value);
    void* (*shared_memory)(int number, size_t bytes);
};

static __thread const Services* services;
static __thread int shared_count;

/// This core's only T. Outside a raw kernel there are no services, and nothing guards it.
template <class T>
static T& shared()
{
    alignas(16) alignas(T) static __thread char unguarded[sizeof(T)];
    static __thread void* memory;
    if (!memory)
        memory = services ? services->shared_memory(shared_count++, sizeof(T)) : unguarded;
    return *static_cast<T*>(memory);
}

/// Other threads of the block run during the wait, and each sets `threadIdx` to its own.
template <class Wait>
PRAGMATTE_INLINE auto as_this_thread(Wait wait)
{
    const dim3 own = threadIdx;
    const auto result = wait();
    threadIdx = own;
    return result;
}

static inline Count meet_block(bool predicate)
{
    return as_this_thread([=] { return services->meet_block(predicate); });
}

template <class T>
PRAGMATTE_INLINE uint64_t bits_of(T value)
{
    static_assert(sizeof value <= sizeof(uint64_t), "a warp exchanges numbers and vectors");
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    return bits;
}

template <class T>
PRAGMATTE_INLINE Meeting meet_warp(uint mask, T value)
{
    return as_this_thread([=] { return services->meet_warp(mask, bits_of(value)); });
}

static inline int lane()
{
    return int(threadIdx.y * blockDim.x + threadIdx.x) % warpSize;
}

/// A lane that is not `in_range`, or takes no part, gives the caller its own value back.
template <class T>
PRAGMATTE_INLINE T shuffle(uint mask, T value, int from, bool in_range)
{
    const Meeting meeting = meet_warp(mask, value);
    if (in_range && (meeting.lanes >> from & 1))
        __builtin_memcpy(&value, &meeting.values[from], sizeof value);
    return value;
}

/// Of the lanes that take part, those whose value is `wanted`.
template <class T>
PRAGMATTE_INLINE uint lanes_with(uint mask, T value, T wanted)
{
    const Meeting meeting = meet_warp(mask, value);
    uint lanes = 0;
    for (int i = 0; i < warpSize; ++i)
        lanes |= uint(meeting.values[i] == bits_of(wanted)) << i;
    return lanes & meeting.lanes;
}

/// Replaces the value by `change` of it, and returns the old one.
template <class T, class Change>
PRAGMATTE_INLINE T update(T* address, Change change)
{
    T old;
    __atomic_load(address, &old, __ATOMIC_RELAXED);
    for (T changed = change(old);
         !__atomic_compare_exchange(address, &old, &changed, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED);)
        changed = change(old);
    return old;
}

} // namespace fibres

static inline void* dynamic_shared_memory()
{
    return fibres::shared<char[48 * 1024]>();
}

static inline void __syncthreads()
{
    fibres::meet_block(true);
}
static inline int __syncthreads_count(int predicate)
{
    return fibres::meet_block(predicate).holding;
}
static inline int __syncthreads_or(int predicate)
{
    return __syncthreads_count(predicate) > 0;
}
static inline int __syncthreads_and(int predicate)
{
    return __syncthreads_count(!predicate) == 0;
}
static inline void __syncwarp(uint mask = ~0u)
{
    fibres::meet_warp(mask, 0);
}
static inline uint __activemask()
{
    return fibres::meet_warp(~0u, 0).lanes;
}
static inline uint __ballot_sync(uint mask, int predicate)
{
    return fibres::lanes_with(mask, predicate != 0, true);
}
static inline int __any_sync(uint mask, int predicate)
{
    return __ballot_sync(mask, predicate) != 0;
}
static inline int __all_sync(uint mask, int predicate)
{
    return __ballot_sync(mask, !predicate) == 0;
}
inline void __threadfence()
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
inline void __threadfence_block() {}

template <Number T>
PRAGMATTE_INLINE uint __match_any_sync(uint mask, T value)
{
    return fibres::lanes_with(mask, value, value);
}

template <Number T>
PRAGMATTE_INLINE T __shfl_sync(uint mask, T value, int from, int width = warpSize)
{
    return fibres::shuffle(mask, value, (fibres::lane() & -width) + (from & (width - 1)), true);
}

template <Number T>
PRAGMATTE_INLINE T __shfl_up_sync(uint mask, T value, uint delta, int width = warpSize)
{
    const int from = fibres::lane() - int(delta % warpSize);
    return fibres::shuffle(mask, value, from, from >= (fibres::lane() & -width));
}

template <Number T>
PRAGMATTE_INLINE T __shfl_down_sync(uint mask, T value, uint delta, int width = warpSize)
{
    const int from = fibres::lane() + int(delta % warpSize);
    return fibres::shuffle(mask, value, from, from < (fibres::lane() & -width) + width);
}

template <Number T>
PRAGMATTE_INLINE T __shfl_xor_sync(uint mask, T value, int bits, int width = warpSize)
{
    const int from = (fibres::lane() ^ bits) & (warpSize - 1);
    return fibres::shuffle(mask, value, from, from < (fibres::lane() & -width) + width);
}

#define PRAGMATTE_ATOMIC(name, result)                                                                                 \
    template <class T, class U>                                                                                        \
    PRAGMATTE_INLINE T name(T* address, U operand)                                                                     \
    {                                                                                                                  \
        return fibres::update(address, [value = T(operand)]([[maybe_unused]] T old) -> T { return result; });          \
    }

PRAGMATTE_ATOMIC(atomicAdd, old + value)
PRAGMATTE_ATOMIC(atomicSub, old - value)
PRAGMATTE_ATOMIC(atomicExch, value)
PRAGMATTE_ATOMIC(atomicMin, value < old ? value : old)
PRAGMATTE_ATOMIC(atomicMax, value > old ? value : old)
PRAGMATTE_ATOMIC(atomicAnd, old& value)
PRAGMATTE_ATOMIC(atomicOr, old | value)
PRAGMATTE_ATOMIC(atomicXor, old ^ value)
PRAGMATTE_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
PRAGMATTE_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
#undef PRAGMATTE_ATOMIC

template <class T, class U, class V>
PRAGMATTE_INLINE T atomicCAS(T* address, U expected, V value)
{
    return fibres::update(address, [=](T old) { return old == T(expected) ? T(value) : old; });
}

template <class T>
PRAGMATTE_INLINE T __ldg(const T* address)
{
    return *address;
}

#endif

/// CUDA shuffles only single numbers; these move a vector, one component after another.
#define PRAGMATTE_VECTOR_SHUFFLE(name)                                                                                 \
    template <class T, int n>                                                                                          \
    PRAGMATTE_INLINE Vector<T, n> name(uint mask, Vector<T, n> value, int lane, int width = 32)                        \
    {                                                                                                                  \
        PRAGMATTE_UNROLL                                                                                               \
        for (int i = 0; i < n; ++i)                                                                                    \
            value[i] = name(mask, value[i], lane, width);                                                              \
        return value;                                                                                                  \
    }

PRAGMATTE_VECTOR_SHUFFLE(__shfl_sync)
PRAGMATTE_VECTOR_SHUFFLE(__shfl_up_sync)
PRAGMATTE_VECTOR_SHUFFLE(__shfl_down_sync)
PRAGMATTE_VECTOR_SHUFFLE(__shfl_xor_sync)
#undef PRAGMATTE_VECTOR_SHUFFLE

/// What the parser puts in the place of an `extern __shared__` array: it converts to any pointer.
struct host_dynamic_shared {
    template <class T>
    PRAGMATTE_INLINE operator T*() const
    {
        return static_cast<T*>(dynamic_shared_memory());
    }
};

} // namespace pragmatte
