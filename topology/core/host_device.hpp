#pragma once

/// Marks a function that is written once and compiled for both the host and the device.
#ifdef __CUDACC__
#define CLEAVE_HD __host__ __device__ __forceinline__
#define CLEAVE_HD_OUTLINED __host__ __device__ __noinline__ inline
#else
#define CLEAVE_HD inline
#define CLEAVE_HD_OUTLINED __attribute__((noinline, flatten)) inline
#endif

/// Keeps a GPU's code short, where a loop has a long body or is seldom entered.
#ifdef __CUDA_ARCH__
#define CLEAVE_NO_UNROLL _Pragma("unroll 1")
#else
#define CLEAVE_NO_UNROLL
#endif

/// Keeps a small array in registers: its loop must be unrolled for the indices to be constants.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define CLEAVE_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define CLEAVE_UNROLL
#else
#define CLEAVE_UNROLL _Pragma("GCC unroll 12")
#endif

/// For a long body that indexes a small array: a GPU wants short code, and a CPU that array in registers.
#ifdef __CUDA_ARCH__
#define CLEAVE_UNROLL_ON_HOST CLEAVE_NO_UNROLL
#else
#define CLEAVE_UNROLL_ON_HOST CLEAVE_UNROLL
#endif
