// The maths functions of `#pragma precision high`.
#ifndef PRAGMATTE_MATHS_HIGH_CUH
#define PRAGMATTE_MATHS_HIGH_CUH

#include "maths.cuh"

namespace pragmatte::high {
PRAGMATTE_MATHS(maths::Compiler)
} // namespace pragmatte::high

#endif
