#pragma once

#include <cublas_v2.h>
#include <cusolverDn.h>

#include "topology/core/shared_library.hpp"
#include "topology/exec/cuda.cuh"

/// Calls a function of a CudaLibrary, by the name and with the type that its header gives it.
#define CLEAVE_CALL(library, function, ...) (library).call<decltype(function)>(#function, __VA_ARGS__)

namespace cleave::algebra {

/// One of NVIDIA's libraries, of the major version whose header this was compiled with.
class CudaLibrary {
 public:
  CudaLibrary(const std::string& name, int major, const std::string& user)
      : library_("lib" + name + ".so." + std::to_string(major), CLEAVE_CUDA_LIBRARY_FOLDER,
                 user + " needs the CUDA Toolkit's " + name,
                 "Install it, add its folder to LD_LIBRARY_PATH, or use --device cpu") {}

  template <class Function, class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    const int status = library_.find<Function>(name)(arguments...);
    if (status == 0) return;
    throw RunError(std::string("the GPU failed in ") + name + ", with status " + std::to_string(status),
                   "Check the card and its free memory with nvidia-smi, or use --device cpu");
  }

  /// Takes over a handle, and frees it with the function of that name.
  template <class Function, class T>
  [[nodiscard]] std::shared_ptr<T> own(const char* destroy, T* handle) const {
    return {handle, [function = library_.find<Function>(destroy)](T* owned) {
              const std::scoped_lock lock(capture_mutex());  // it waits for the whole device
              function(owned);
            }};
  }

 private:
  SharedLibrary library_;
};

/// cuBLAS, on a back end's stream.
struct Cublas : CudaLibrary {
  Cublas(const CudaExec& exec, const std::string& user) : CudaLibrary("cublas", CUBLAS_VER_MAJOR, user) {
    CLEAVE_CALL(*this, cublasCreate_v2, &handle);
    owner = own<decltype(cublasDestroy_v2)>("cublasDestroy_v2", handle);
    CLEAVE_CALL(*this, cublasSetStream_v2, handle, exec.stream());
  }
  cublasHandle_t handle = nullptr;
  std::shared_ptr<void> owner;
};

/// cuSOLVER's dense part, likewise.
struct Cusolver : CudaLibrary {
  Cusolver(const CudaExec& exec, const std::string& user) : CudaLibrary("cusolver", CUSOLVER_VER_MAJOR, user) {
    CLEAVE_CALL(*this, cusolverDnCreate, &handle);
    owner = own<decltype(cusolverDnDestroy)>("cusolverDnDestroy", handle);
    CLEAVE_CALL(*this, cusolverDnSetStream, handle, exec.stream());
  }
  cusolverDnHandle_t handle = nullptr;
  std::shared_ptr<void> owner;
};

}  // namespace cleave::algebra
