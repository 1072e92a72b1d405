// A stand-in for a GPU, which runs the codecs' kernels, and no others, on the CPU's fibres.
#pragma once

#include "host/core/device/device.h"
#include "tests/support/comp.h"

namespace pragmatte::test {

/// Its memory starts as rubbish, and each block has exactly the size that was asked for. Once it is there, files of
/// any size take the GPU's path.
Device& fibre_device();

/// A fixture whose tests run on the fibres, and on CUDA where there is a GPU.
class CodecTest : public DeviceTest {
protected:
    Device& gpu() const { return GetParam() == DeviceKind::Cuda ? *shared_device(DeviceKind::Cuda) : fibres_; }

private:
    Device& fibres_ = fibre_device();
};

} // namespace pragmatte::test
