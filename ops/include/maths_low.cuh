// The maths functions of `#pragma precision low`.
#ifndef PRAGMATTE_MATHS_LOW_CUH
#define PRAGMATTE_MATHS_LOW_CUH

#include "maths.cuh"

namespace pragmatte::low {
PRAGMATTE_MATHS(maths::Compiler)
} // namespace pragmatte::low

#endif
