// Which EXR files the GPU decodes and encodes, where there is one. `$PRAGMATTE_EXR` overrides the choice by speed: with
// `cpu` it takes none, and with `gpu` all that it can.
#pragma once

#include "host/io/codecs/exr.h"
#include "host/io/codecs/exr_chunk_format.h"

namespace pragmatte::exr {

bool suits_gpu(const ExrStorage& storage);
bool suits_gpu(const ExrChunkFormat& format);

} // namespace pragmatte::exr
