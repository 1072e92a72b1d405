// Owners of the driver's handles. Memory and modules share the context, so they may outlive their device.
#pragma once

#include "cuda/driver.h"

#include <memory>
#include <string>

namespace pragmatte {

struct GpuDescription {
    CUdevice device = 0;
    std::string name;
    /// 90 is sm_90.
    int architecture = 0;
    std::size_t memory = 0;
};

int gpu_count();
/// Throws DeviceError if there is no such GPU.
GpuDescription describe_gpu(int ordinal);

using Stream = std::unique_ptr<CUstream_st, decltype(&cuStreamDestroy)>;
using Event = std::unique_ptr<CUevent_st, decltype(&cuEventDestroy)>;

/// An event after all that is in the stream so far.
Event record_event(const Stream& stream, CUevent_flags flags = CU_EVENT_DISABLE_TIMING);

/// A GPU's primary context, with a stream each for uploads, kernels and downloads, so that one frame's copies overlap
/// another's work.
class CudaContext {
public:
    explicit CudaContext(const GpuDescription& gpu);
    ~CudaContext();
    CudaContext(const CudaContext&) = delete;
    CudaContext& operator=(const CudaContext&) = delete;

    /// Makes it the calling thread's context, which every use of the driver needs first.
    const Driver& enter() const;

private:
    std::shared_ptr<CUctx_st> context_;

public:
    Stream uploads;
    Stream kernels;
    Stream downloads;
    /// Allocates and frees in the order of the kernels' stream, so a block can go back while a kernel still reads it.
    std::unique_ptr<CUmemPoolHandle_st, decltype(&cuMemPoolDestroy)> pool;
};

} // namespace pragmatte
